#include <benchmark/benchmark.h>

#include "lazuli/emulator.hpp"
#include "lazuli/patterns.hpp"

namespace lazuli {
namespace {

const std::string& text() {
  static const std::string kText(100, 'x');
  return kText;
}

/// With `hidden` messages already in the queue, which no get takes.
void fill(Emulator& emulator, std::int64_t visible, std::int64_t hidden = 0) {
  emulator.call(CreateQueue{.queue = "jobs"}).require();
  for (std::int64_t count = 0; count < visible + hidden; ++count) {
    emulator
        .call(PutMessage{.queue = "jobs",
                         .text = text(),
                         .visibility_timeout = Seconds{count < hidden ? 86'400 : 0}})
        .require();
  }
}

void empty_poll(benchmark::State& state) {
  Emulator emulator;
  fill(emulator, 0);
  const GetMessages get{.queue = "jobs"};
  while (state.KeepRunning()) emulator.call(get).require();
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(empty_poll);

void put_get_delete(benchmark::State& state) {
  Emulator emulator;
  fill(emulator, state.range(0), state.range(1));
  const PutMessage put{.queue = "jobs", .text = text()};
  const GetMessages get{.queue = "jobs"};
  while (state.KeepRunning()) {
    emulator.call(put).require();
    Message message = std::move(emulator.call(get)->at(0));
    emulator
        .call(DeleteMessage{
            .queue = "jobs", .id = std::move(message.id), .receipt = std::move(message.receipt)})
        .require();
  }
  state.SetItemsProcessed(3 * state.iterations());
}
BENCHMARK(put_get_delete)->ArgNames({"visible", "hidden"})->Args({0, 0});
BENCHMARK(put_get_delete)
    ->ArgNames({"visible", "hidden"})
    ->Args({1'000'000, 0})
    ->Args({0, 1'000'000})
    ->Iterations(500'000);

Task<> cycle(Context& context, benchmark::State& state) {
  const PutMessage put{.queue = "jobs", .text = text()};
  const GetMessages get{.queue = "jobs"};
  while (state.KeepRunning()) {
    const auto sent = co_await context.call(put);
    sent.require();
    const auto batch = co_await context.call(get);
    const DeleteMessage remove{
        .queue = "jobs", .id = batch->at(0).id, .receipt = batch->at(0).receipt};
    const Result<> removed = co_await context.call(remove);
    removed.require();
  }
}

/// One signed request at a time, so it shows the round trip and not the server's limit.
void put_get_delete_over_http(benchmark::State& state) {
  Emulator emulator;
  fill(emulator, 0);
  const Server server(emulator);
  RestRuntime(server.connection_string()).run([&](Context& context) {
    return cycle(context, state);
  });
  state.SetItemsProcessed(3 * state.iterations());
}
BENCHMARK(put_get_delete_over_http)->UseRealTime();

void fill_container(Emulator& emulator, std::int64_t blobs) {
  emulator.call(CreateContainer{.container = "files"}).require();
  for (std::int64_t number = 0; number < blobs; ++number) {
    const Tags tags{{"batch", std::to_string(number / 100)}};
    emulator.call(PutBlob{.container = "files", .blob = std::to_string(number), .tags = tags})
        .require();
  }
}

void listing_page(benchmark::State& state) {
  Emulator emulator;
  fill_container(emulator, state.range(0));
  const ListBlobs list{.container = "files", .page = {.marker = "5", .max_results = 1000}};
  while (state.KeepRunning()) benchmark::DoNotOptimize(emulator.call(list)->items.at(999));
}
BENCHMARK(listing_page)
    ->ArgName("blobs")
    ->Arg(10'000)
    ->Arg(1'000'000)
    ->Iterations(1000)
    ->Unit(benchmark::kMicrosecond);

void tag_query(benchmark::State& state) {
  Emulator emulator;
  fill_container(emulator, state.range(0));
  const FindBlobsByTags find{.where = "batch = '77'"};
  while (state.KeepRunning()) benchmark::DoNotOptimize(emulator.call(find)->items.at(99));
}
BENCHMARK(tag_query)->ArgName("blobs")->Arg(10'000)->Arg(1'000'000)->Iterations(10'000)->Unit(
    benchmark::kMicrosecond);

}  // namespace
}  // namespace lazuli
