// Takes orders through a state machine, at the endpoint that a connection string names:
//
//   orders UseDevelopmentStorage=true
#include <iostream>
#include <lazuli/patterns.hpp>

namespace {

using namespace lazuli;

Task<Result<Move>> review(Context& /*context*/, const Job& job) {
  co_return Move{.to = job.payload.empty() ? "rejected" : "accepted", .payload = job.payload};
}

Task<Result<Move>> ship(Context& context, const Job& job) {
  std::cout << "shipped " << job.id << ", " << job.payload.size() << " bytes\n";
  context.request_stop();
  co_return Move{};
}

Task<> run(Context& context) {
  const StateMachine machine{
      .states = {{.name = "new", .next = {"accepted", "rejected"}, .step = review},
                 {.name = "accepted", .step = ship},
                 {.name = "rejected"}},
      .outcome_container = "outcomes",
      .tickets = {.container = "payloads"}};
  const Result<> created = co_await create_storage(context, machine);
  created.require();
  // Too large for a message, so it travels as a work ticket.
  const Job order{.id = std::string(Guid::draw(context.random()).text()),
                  .payload = std::string(100'000, 'x')};
  const Result<> started = co_await start_job(context, machine, order);
  started.require();
  co_await run_states(context, machine);
}

}  // namespace

int main(int count, char** arguments) {
  try {
    lazuli::RestRuntime(count > 1 ? arguments[1] : "UseDevelopmentStorage=true").run(run);
  } catch (const std::exception& cause) {
    std::cerr << cause.what() << '\n';
    return 1;
  }
}
