#include "emulator/rest/pipeline/frontend.hpp"

#include "emulator/rest/blob/batch.hpp"
#include "emulator/rest/blob/checksums.hpp"
#include "emulator/rest/blob/copy_source.hpp"
#include "emulator/rest/blob/website.hpp"
#include "emulator/rest/pipeline/admission.hpp"
#include "emulator/rest/pipeline/envelope.hpp"
#include "emulator/rest/pipeline/intake.hpp"
#include "emulator/rest/pipeline/link_faults.hpp"
#include "emulator/rest/pipeline/turns.hpp"

namespace lazuli::rest {
namespace {

Task<> prepare(http::Exchange& exchange, Call& call, const Route& route) {
  const std::function<void()> read = [&] { route.prepare(call); };
  co_await exchange.work_on(call.request.body.size(), read);
}

void stage(Call& call, const Route& route) {
  route.serve(call);
  if (!call.error) call.account->note_status(route.operation, call.response.status);
}

Task<> pass_gate(http::Exchange& exchange, Call& call, const Route& route) {
  Gate& gate = *call.account;
  co_await take_turn(exchange, gate, call.service, call.resource);
  stage(call, route);
  if (call.commit == nullptr) co_return;
  co_await exchange.wait_for_lull();  // So that all who are ready share one commit.
  Settled settled = co_await settle(exchange, gate, call.commit);
  if (settled.try_alone) {
    co_await take_turn_alone(exchange, gate, call.service, call.resource);
    call.error.reset();
    call.parts.clear();
    call.response.clear();
    call.response_xml.reset();
    stage(call, route);
    settled = co_await settle(exchange, gate, call.commit);
  }
  if (!settled.stored) call.error = settled.stored.error();
}

}  // namespace

Frontend::Frontend(Site site) : site_(std::move(site)) {}

Task<> Frontend::serve(http::Exchange& exchange, Service service, const Call* batch) {
  Call call(exchange, service);
  call.site = &site_;
  call.request_id = fresh_guid();
  call.on_website = batch == nullptr && visits_website(call);
  const Route* route = nullptr;
  try {
    const Result<> admitted =
        call.on_website ? admit_visitor(call, route) : admit(call, route, batch);
    if (!admitted) call.fail(admitted.error());
    if (!call.error && route->match.has_source()) {
      co_await take_source(exchange, call, *route);
    } else if (!call.error && route->body != Body::none) {
      co_await take_body(exchange, call, route->body);
    }
    if (!call.error && route->prepare != nullptr) co_await prepare(exchange, call, *route);
    if (!call.error && call.account->disturbed()) {
      if (route->read_names != nullptr) route->read_names(call);
      if (!call.error) co_await meet_faults(exchange, call, route->operation);
    }
    if (!call.error) co_await pass_gate(exchange, call, *route);
    if (!call.error && !call.parts.empty()) co_await serve_parts(exchange, call);
    if (!call.error && call.response_check != Check::none)
      co_await add_response_check(exchange, call);
  } catch (const CallFailed& refusal) {
    call.error = refusal.error();
  } catch (const std::exception& cause) {
    call.error = internal_error(cause.what());
  }
  if (call.error && !call.counted && call.account != nullptr) {
    call.account->count_refusal(
        call.head(route != nullptr ? route->operation : info(service).unknown), *call.error,
        call.grant.kind != Grant::Kind::anonymous);
  }
  seal_response(call);
  if (call.disturbance != nullptr) impair_response(call);
}

Task<> Frontend::serve_parts(http::Exchange& exchange, Call& batch) {
  const std::string boundary = "batchresponse_" + std::string(fresh_guid().text());
  http::Response& response = batch.response;
  for (BatchPart& part : batch.parts) {
    PartExchange inner(exchange, std::move(part.request));
    co_await serve(inner, batch.service, &batch);
    append_part(response.body, boundary, part.content_id, inner.response);
    // A part has no connection of its own to lose.
    if (inner.response.impairment.dropped) response.impairment.dropped = true;
  }
  response.body.append("--").append(boundary).append("--");
  response.add("Content-Type", "multipart/mixed; boundary=" + boundary);
}

}  // namespace lazuli::rest
