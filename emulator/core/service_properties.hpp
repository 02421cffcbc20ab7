#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emulator/core/result.hpp"

namespace lazuli {

/// The lists are comma-separated, as on the wire.
struct CorsRule {
  std::string allowed_origins{};
  std::string allowed_methods{};
  std::string allowed_headers{};
  std::string exposed_headers{};
  std::int64_t max_age_seconds = 0;
};

struct LoggingSettings {
  std::string version = "1.0";
  bool reads = false;
  bool writes = false;
  bool deletes = false;
  std::optional<std::int64_t> retention_days{};
};

struct MetricsSettings {
  std::string version = "1.0";
  bool enabled = false;
  bool include_apis = false;
  std::optional<std::int64_t> retention_days{};
};

/// Logging and metrics settings are kept and given back; only the CORS rules have an effect.
struct ServiceProperties {
  LoggingSettings logging{};
  MetricsSettings hour_metrics{};
  MetricsSettings minute_metrics{};
  std::vector<CorsRule> cors{};
};

/// A section that is left out stays as it was.
struct ServicePropertiesChange {
  std::optional<LoggingSettings> logging{};
  std::optional<MetricsSettings> hour_metrics{};
  std::optional<MetricsSettings> minute_metrics{};
  std::optional<std::vector<CorsRule>> cors{};

  [[nodiscard]] Result<ServiceProperties> applied_to(const ServiceProperties& current) const;
};

struct RetentionPolicy {
  /// Absent if what is deleted goes at once.
  std::optional<std::int64_t> days{};
  bool allow_permanent_delete = false;
};

struct StaticWebsite {
  bool enabled = false;
  std::string index_document{};
  std::string error_document{};
  std::string default_index_document{};
};

/// What Azure sets through its management API, and not through the Blob service.
struct BlobFeatures {
  bool versioning = false;
  RetentionPolicy container_retention{};
};

struct BlobServiceProperties {
  ServiceProperties common{};
  RetentionPolicy delete_retention{};
  /// Kept and given back; no site is served.
  StaticWebsite static_website{};
  /// For requests that name no version. Empty if there is none.
  std::string default_version{};
  BlobFeatures features{};
};

/// A section that is left out stays as it was.
struct BlobServicePropertiesChange {
  ServicePropertiesChange common{};
  std::optional<RetentionPolicy> delete_retention{};
  std::optional<StaticWebsite> static_website{};
  std::optional<std::string> default_version{};
  std::optional<bool> versioning{};
  std::optional<RetentionPolicy> container_retention{};

  [[nodiscard]] Result<BlobServiceProperties> applied_to(
      const BlobServiceProperties& current) const;
};

/// The first rule that lets `origin` use `method` with each of the listed `headers`.
const CorsRule* matching_rule(const std::vector<CorsRule>& rules, std::string_view origin,
                              std::string_view method, std::string_view headers);

/// Whether a rule's list of headers, whose entries may end in `*`, covers `header`.
bool list_covers(std::string_view list, std::string_view header);

}  // namespace lazuli
