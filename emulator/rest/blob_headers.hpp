#pragma once

#include "emulator/rest/call.hpp"

// The headers that many Blob operations share.
namespace lazuli::rest {

/// Refuses a header or parameter that would change the outcome and is not implemented.
Result<> check_blob_features(const Call& call);

Conditions read_conditions(Call& call);
/// From the `x-ms-blob-*` headers.
BlobHeaders read_blob_headers(const Call& call);
std::optional<ByteRange> read_range(Call& call);
/// Fails the call if `claimed` is given and is not the digest `actual`.
void verify_md5(Call& call, std::string_view claimed, std::string_view actual);

/// The ETag as a header carries it, which depends on the version.
std::string quoted_etag(const Call& call, const Revision& revision);
void write_revision(Call& call, const Revision& revision);
/// All but the length, the MD5 and the tier, which depend on the kind of read.
void write_blob_properties(Call& call, const BlobProperties& properties);
void write_unleased(Call& call);

}  // namespace lazuli::rest
