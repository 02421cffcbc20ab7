#include "emulator/rest/settings_codec.hpp"

namespace lazuli::rest {
namespace {

/// Brought CORS, and split `Metrics` into hour and minute.
constexpr ApiVersion kCorsVersion{2013'08'15};

std::string read_text(Call& call, XmlNode parent, const char* name) {
  if (parent.child(name).empty()) {
    call.fail(Error(errors::kMissingRequiredXmlNode).with("XmlNodeName", name));
  }
  return std::string(trim(text_of(parent.child(name))));
}

bool read_flag(Call& call, XmlNode parent, const char* name) {
  const std::string text = to_lower(read_text(call, parent, name));
  if (text != "true" && text != "false") call.fail(invalid_xml_value(name, text));
  return text == "true";
}

std::int64_t read_number(Call& call, XmlNode parent, const char* name) {
  const std::string text = read_text(call, parent, name);
  const auto number = parse_number<std::int64_t>(text);
  if (!number) call.fail(invalid_xml_value(name, text));
  return number.value_or(0);
}

std::optional<Time> read_time(Call& call, XmlNode element) {
  const std::string text = text_of(element);
  if (text.empty()) return std::nullopt;
  const auto time = parse_iso_date(trim(text));
  if (!time) call.fail(invalid_xml_value(element.name(), text));
  return time;
}

std::optional<std::int64_t> read_retention(Call& call, XmlNode section) {
  const XmlNode policy = section.child("RetentionPolicy");
  if (policy.empty() || !read_flag(call, policy, "Enabled")) return std::nullopt;
  return read_number(call, policy, "Days");
}

std::optional<MetricsSettings> read_metrics(Call& call, XmlNode section) {
  if (section.empty()) return std::nullopt;
  const bool enabled = read_flag(call, section, "Enabled");
  return MetricsSettings{.version = section.child("Version").text().as_string("1.0"),
                         .enabled = enabled,
                         .include_apis = enabled && read_flag(call, section, "IncludeAPIs"),
                         .retention_days = read_retention(call, section)};
}

void add_flag(XmlNode parent, const char* name, bool flag) {
  add_element(parent, name, flag ? "true" : "false");
}

void add_retention(XmlNode section, std::optional<std::int64_t> days) {
  const XmlNode policy = add_element(section, "RetentionPolicy");
  add_flag(policy, "Enabled", days.has_value());
  if (days) add_element(policy, "Days", std::to_string(*days));
}

void add_metrics(XmlNode root, const char* name, const MetricsSettings& metrics) {
  const XmlNode section = add_element(root, name);
  add_element(section, "Version", metrics.version);
  add_flag(section, "Enabled", metrics.enabled);
  if (metrics.enabled) add_flag(section, "IncludeAPIs", metrics.include_apis);
  add_retention(section, metrics.retention_days);
}

}  // namespace

ServicePropertiesChange read_service_properties(Call& call) {
  const XmlNode root = call.read_xml("StorageServiceProperties");
  ServicePropertiesChange change;
  if (const XmlNode logging = root.child("Logging")) {
    change.logging = {.version = read_text(call, logging, "Version"),
                      .reads = read_flag(call, logging, "Read"),
                      .writes = read_flag(call, logging, "Write"),
                      .deletes = read_flag(call, logging, "Delete"),
                      .retention_days = read_retention(call, logging)};
  }
  change.hour_metrics =
      read_metrics(call, root.child(call.version < kCorsVersion ? "Metrics" : "HourMetrics"));
  change.minute_metrics = read_metrics(call, root.child("MinuteMetrics"));
  if (const XmlNode cors = root.child("Cors")) {
    std::vector<CorsRule>& rules = change.cors.emplace();
    for (const XmlNode rule : cors.children("CorsRule")) {
      rules.push_back({.allowed_origins = read_text(call, rule, "AllowedOrigins"),
                       .allowed_methods = read_text(call, rule, "AllowedMethods"),
                       .allowed_headers = text_of(rule.child("AllowedHeaders")),
                       .exposed_headers = text_of(rule.child("ExposedHeaders")),
                       .max_age_seconds = read_number(call, rule, "MaxAgeInSeconds")});
    }
  }
  return change;
}

void write_service_properties(Call& call, const ServiceProperties& properties) {
  const XmlNode root = call.write_xml("StorageServiceProperties");
  const XmlNode logging = add_element(root, "Logging");
  add_element(logging, "Version", properties.logging.version);
  add_flag(logging, "Read", properties.logging.reads);
  add_flag(logging, "Write", properties.logging.writes);
  add_flag(logging, "Delete", properties.logging.deletes);
  add_retention(logging, properties.logging.retention_days);
  if (call.version < kCorsVersion) {
    add_metrics(root, "Metrics", properties.hour_metrics);
    return;
  }
  add_metrics(root, "HourMetrics", properties.hour_metrics);
  add_metrics(root, "MinuteMetrics", properties.minute_metrics);
  const XmlNode cors = add_element(root, "Cors");
  for (const CorsRule& rule : properties.cors) {
    const XmlNode element = add_element(cors, "CorsRule");
    add_element(element, "AllowedMethods", rule.allowed_methods);
    add_element(element, "AllowedOrigins", rule.allowed_origins);
    add_element(element, "AllowedHeaders", rule.allowed_headers);
    add_element(element, "ExposedHeaders", rule.exposed_headers);
    add_element(element, "MaxAgeInSeconds", std::to_string(rule.max_age_seconds));
  }
}

std::vector<AccessPolicy> read_policies(Call& call) {
  std::vector<AccessPolicy> policies;
  if (call.request.body.empty()) return policies;
  for (const XmlNode entry : call.read_xml("SignedIdentifiers").children("SignedIdentifier")) {
    const XmlNode policy = entry.child("AccessPolicy");
    policies.push_back({.id = read_text(call, entry, "Id"),
                        .start = read_time(call, policy.child("Start")),
                        .expiry = read_time(call, policy.child("Expiry")),
                        .permissions = text_of(policy.child("Permission"))});
  }
  return policies;
}

void write_policies(Call& call, const std::vector<AccessPolicy>& policies) {
  const XmlNode root = call.write_xml("SignedIdentifiers");
  for (const AccessPolicy& policy : policies) {
    const XmlNode entry = add_element(root, "SignedIdentifier");
    add_element(entry, "Id", policy.id);
    if (!policy.start && !policy.expiry && policy.permissions.empty()) continue;
    const XmlNode fields = add_element(entry, "AccessPolicy");
    if (policy.start) add_element(fields, "Start", iso_date(*policy.start));
    if (policy.expiry) add_element(fields, "Expiry", iso_date(*policy.expiry));
    if (!policy.permissions.empty()) add_element(fields, "Permission", policy.permissions);
  }
}

}  // namespace lazuli::rest
