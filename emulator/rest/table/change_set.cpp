#include "emulator/rest/table/change_set.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <utility>

#include "emulator/rest/codecs/multipart.hpp"
#include "emulator/rest/pipeline/protocol.hpp"
#include "emulator/rest/pipeline/routing.hpp"
#include "emulator/rest/table/entity_routes.hpp"
#include "emulator/rest/table/odata.hpp"
#include "emulator/table/limits.hpp"

namespace lazuli::rest {

struct ChangeSet {
  struct Part {
    std::string_view text;
    /// Where the head of its answer ends in `heads`, unless the answer has a body.
    std::optional<std::size_t> head_end{};
  };

  std::vector<Part> parts;
  /// All of those answers but their ETags. They are written as the parts are read, which for a
  /// large batch is not on the event loop.
  std::string heads;
  std::string outer_boundary = "batchresponse_" + std::string(fresh_guid().text());
  std::string boundary = "changesetresponse_" + std::string(fresh_guid().text());
  bool is_query = false;
  /// Azure carries out the first change set, and refuses what follows it.
  bool has_more = false;
  /// Serving uses up the transaction, so a second try reads the parts afresh.
  bool was_served = false;
  /// Until it goes to the gate.
  EntityGroupTransaction transaction;
};

namespace {

/// One request of the batch after another, with a call of its own so that the usual codecs serve
/// it.
class Inner {
 public:
  explicit Inner(const Call& batch) : batch_(&batch) {}

  /// Goes on to the request in `text`, finds its route and checks it against the batch's
  /// credential.
  Result<> admit(std::string_view text);
  [[nodiscard]] Call& call() { return call_; }
  [[nodiscard]] const Route& route() const { return *route_; }

 private:
  Result<> admit_anew();

  const Call* batch_;
  http::Request request_;
  http::Response response_;
  Call call_{request_, response_, Service::table};
  const Route* route_ = nullptr;
  /// The request line and headers that were last admitted. A batch's inserts tend to share them.
  std::string_view head_;
};

constexpr std::size_t kUsualAnswer = 640;

constexpr auto kReasons =
    std::to_array<std::pair<int, std::string_view>>({{204, "No Content"},
                                                     {200, "OK"},
                                                     {201, "Created"},
                                                     {400, "Bad Request"},
                                                     {403, "Forbidden"},
                                                     {404, "Not Found"},
                                                     {405, "Method Not Allowed"},
                                                     {409, "Conflict"},
                                                     {412, "Precondition Failed"},
                                                     {415, "Unsupported Media Type"},
                                                     {501, "Not Implemented"}});

std::string_view without_origin(std::string_view url) {
  if (url.starts_with('/')) return url;
  const std::size_t path = url.find('/', url.find("://") + 3);
  return path == std::string_view::npos ? std::string_view() : url.substr(path);
}

Result<> Inner::admit(std::string_view text) {
  response_.clear();
  if (!head_.empty() && text.starts_with(head_)) {
    request_.body = trim(text.substr(head_.size()));
    return Done{};
  }
  const std::string_view head = read_inner_request(request_, text, batch_->request);
  Result<> admitted = admit_anew();
  head_ = admitted && head.size() < text.size() ? head : std::string_view();
  return admitted;
}

Result<> Inner::admit_anew() {
  const Call& batch = *batch_;
  Call& call = call_;
  std::shared_ptr<Gate> account = std::move(call.account);
  static_cast<Target&>(call) = Target(Service::table);
  call.account = std::move(account);
  if (call.account == nullptr) call.account = batch.account;
  const std::string_view path = without_origin(call.request.target);
  if (Result<> read = read_address(call, *batch.site, account_of_part(path, batch), path); !read)
    return read;
  call.account_in_path = batch.account_in_path;
  call.secondary = batch.secondary;
  call.version = batch.version;
  call.version_named = batch.version_named;
  call.client = batch.client;
  call.grant = batch.grant;
  // The batch's come first, so that no part can set the terms of its own SAS.
  if (batch.grant.kind == Grant::Kind::service_sas)
    call.url.query.insert(call.url.query.begin(), batch.url.query.begin(), batch.url.query.end());
  call.request.headers.insert(call.request.headers.begin(),
                              {.name = "Host", .value = batch.request.header("host")});
  const Result<const Route*> found = find_route(call);
  if (!found) return found.error();
  route_ = *found;
  const bool of_entities = std::ranges::any_of(
      entity_routes(), [&](const Route& known) { return known.operation == route_->operation; });
  if (!of_entities) return invalid_input("A batch takes only operations on entities.");
  return kTableProtocol.check_permitted(call, route_->operation);
}

void append_head(std::string& out, std::string_view boundary, Call& part) {
  const http::Response& response = part.response;
  const auto* reason =
      std::ranges::find(kReasons, response.status, &std::pair<int, std::string_view>::first);
  append_all(out, "--", boundary,
             "\r\nContent-Type: application/http\r\nContent-Transfer-Encoding: binary\r\n\r\n"
             "HTTP/1.1 ",
             std::to_string(response.status), " ",
             reason == kReasons.end() ? "Error" : reason->second, "\r\n");
  if (const std::string_view id = part.request.header("content-id"); !id.empty())
    append_all(out, "Content-ID: ", id, "\r\n");
  add_odata_headers(part);
  const bool is_version_3 = !response.body.empty() || part.request.method == "POST";
  append_all(out, "DataServiceVersion: ", is_version_3 ? "3" : "1", ".0;\r\n", response.headers);
}

void append_answer(std::string& out, std::string_view boundary, Call& part) {
  append_head(out, boundary, part);
  out.append("\r\n").append(part.response.body).append("\r\n");
}

Result<> read_part(ChangeSet& set, Inner& inner, std::string_view text) {
  if (Result<> admitted = inner.admit(text); !admitted) return admitted;
  Call& part = inner.call();
  const Operation operation = inner.route().operation;
  if (set.is_query != (info(operation).effect == Effect::reads))
    return invalid_input("A batch holds either one change set of writes or one query.");
  EntityGroupTransaction& transaction = set.transaction;
  if (set.parts.size() == 1) transaction.table = part.resource;
  if (set.is_query) return Done{};
  if (!equal_ignoring_case(transaction.table, part.resource))
    return errors::kCommandsInBatchActOnDifferentPartitions;
  transaction.changes.push_back(read_change(part, operation));
  if (part.error) return *part.error;
  if (!write_change_head(part, operation, transaction.changes.back().entity)) {
    append_head(set.heads, set.boundary, part);
    set.parts.back().head_end = set.heads.size();
  }
  return Done{};
}

Result<> read_parts(ChangeSet& set, const Call& batch) {
  auto sections = split_multipart(batch.request.header("content-type"), batch.request.body, 1);
  if (!sections) return sections.error();
  if (sections->empty()) return invalid_input("The batch has neither a change set nor a query.");
  const Section first = sections->front();
  set.has_more = sections->size() > 1;
  set.is_query = !equal_ignoring_case(first.content_type.substr(0, 10), "multipart/");
  if (set.is_query && set.has_more) return invalid_input("A query has to be alone in its batch.");
  if (!set.is_query) sections = split_multipart(first.content_type, first.content, kMostChanges);
  if (!sections) return sections.error();
  set.transaction.changes.reserve(sections->size());
  set.heads.reserve(sections->size() * kUsualAnswer);
  if (set.is_query) set.boundary = set.outer_boundary;
  set.parts.reserve(sections->size());
  Inner inner(batch);
  for (std::size_t index = 0; index < sections->size(); ++index) {
    if (index == kMostChanges) return of_change(too_many_changes(), 0);
    const std::string_view text = sections->at(index).content;
    set.parts.push_back({.text = text});
    if (const Result<> read = read_part(set, inner, text); !read)
      return of_change(read.error(), index);
  }
  return Done{};
}

/// `append_answers` adds those of the parts to the text that it is given.
void write_batch(Call& call, auto append_answers) {
  const ChangeSet& set = *call.change_set;
  const std::string& outer = set.outer_boundary;
  call.response.status = 202;
  call.response.add("Content-Type", "multipart/mixed; boundary=" + outer);
  std::string& out = call.response.body;
  if (!set.is_query)
    out +=
        "--" + outer + "\r\nContent-Type: multipart/mixed; boundary=" + set.boundary + "\r\n\r\n";
  append_answers(out);
  if (!set.is_query) out += "--" + set.boundary + "--\r\n";
  if (set.has_more) {
    Inner refused(call);
    refused.call().response.status = 400;
    write_json_error(refused.call(), invalid_input("A batch has only one change set."), "");
    append_answer(out, outer, refused.call());
  }
  out += "--" + outer + "--\r\n";
}

void write_lone_answer(Call& call, Call& part) {
  write_batch(call, [&](std::string& out) { append_answer(out, call.change_set->boundary, part); });
}

EntityGroupTransaction take_transaction(Call& call) {
  return std::move(call.change_set->transaction);
}

void write_transaction(Call& call, const std::vector<EntityPtr>& entities) {
  const ChangeSet& set = *call.change_set;
  write_batch(call, [&](std::string& out) {
    out.reserve(entities.size() * kUsualAnswer);
    Inner part(call);
    for (std::size_t index = 0, copied = 0; index < entities.size(); ++index) {
      const auto& [text, head_end] = set.parts[index];
      if (head_end) {
        out.append(set.heads, copied, *head_end - copied);
        copied = *head_end;
        if (entities[index] != nullptr) append_etag_header(out, *entities[index]);
        out += "\r\n\r\n";
        continue;
      }
      part.admit(text).require();
      write_change(part.call(), part.route().operation, entities[index].get());
      append_answer(out, set.boundary, part.call());
    }
  });
}

void serve_query(Call& call) {
  Inner part(call);
  part.admit(call.change_set->parts.front().text).require();
  std::swap(part.call().disturbance, call.disturbance);
  part.route().serve(part.call());
  std::swap(part.call().disturbance, call.disturbance);
  call.counted = part.call().counted;
  call.commit = std::move(part.call().commit);
  if (const std::optional<Error>& error = part.call().error) {
    call.fail(error->status < 500 ? of_change(*error, 0) : *error);
  } else {
    write_lone_answer(call, part.call());
  }
}

}  // namespace

void read_batch(Call& call) {
  call.change_set = std::make_shared<ChangeSet>();
  if (const Result<> read = read_parts(*call.change_set, call); !read) call.fail(read.error());
  call.resource = call.change_set->transaction.table;
  call.item = call.change_set->transaction.partition();
}

void serve_batch(Call& call) {
  if (call.change_set->was_served) read_batch(call);
  if (call.error) return;
  call.change_set->was_served = true;
  if (call.change_set->is_query) {
    serve_query(call);
  } else {
    route<take_transaction, write_transaction>({}).serve(call);
  }
}

bool write_failed_part(Call& call, const Error& error, std::string_view stamp) {
  const auto detail =
      std::ranges::find(error.details, "Index", &std::pair<std::string, std::string>::first);
  if (call.change_set == nullptr || detail == error.details.end()) return false;
  const ChangeSet& set = *call.change_set;
  const std::size_t index = parse_number<std::size_t>(detail->second).value_or(0);
  Error shown = error;
  // Azure leaves the index out where a lone part meets the wrong state of its entity.
  const bool of_state =
      error.status == 409 || error.status == 412 || error.is(errors::kResourceNotFound);
  if (set.parts.size() > 1 || !of_state) shown.message.insert(0, detail->second + ":");
  Inner part(call);
  std::ignore = part.admit(set.parts.at(index).text);  // Its URL may name a format.
  part.call().response.status = error.status;
  write_json_error(part.call(), shown, stamp);
  call.response.clear();
  write_lone_answer(call, part.call());
  return true;
}

}  // namespace lazuli::rest
