// The stored form of containers, blobs and blocks.

#include "emulator/blob/content_codec.hpp"
#include "emulator/blob/layout.hpp"

namespace lazuli {

namespace json = boost::json;

BOOST_DESCRIBE_STRUCT(RetentionPolicy, (), (days, allow_permanent_delete))
BOOST_DESCRIBE_STRUCT(StaticWebsite, (),
                      (enabled, index_document, error_document, default_index_document))
BOOST_DESCRIBE_STRUCT(BlobFeatures, (), (versioning, container_retention))
BOOST_DESCRIBE_STRUCT(BlobServiceProperties, (),
                      (common, delete_retention, static_website, default_version, features))
BOOST_DESCRIBE_STRUCT(ContainerRecord, (),
                      (name, revision, metadata, public_access, policies, lease, deleted))
BOOST_DESCRIBE_STRUCT(BlobRecord, (), (name, properties, layout, generation))
BOOST_DESCRIBE_STRUCT(StagedBlockRecord, (), (blob, id, content, staged_at))
BOOST_DESCRIBE_STRUCT(Layout::Node, (), (spans, children))

/// Its fields in order, with piece 0 for cleared pages.
template <>
struct Codec<Span> {
  static void encode(std::string& into, const Span& span) {
    encode_array(into, span.offset, span.length, span.piece == nullptr ? 0 : span.piece->home().id,
                 span.piece_offset, span.written);
    if (span.block_id.empty()) return;
    into.back() = ',';
    append_json_string(into, span.block_id);
    into += ']';
  }
  static void decode(const json::value& from, Span& span, Loading& loading) {
    const json::array& fields = from.as_array();
    span = {.offset = fields.at(0).to_number<std::uint64_t>(),
            .length = fields.at(1).to_number<std::uint64_t>(),
            .piece_offset = fields.at(3).to_number<std::uint64_t>(),
            .written = fields.at(4).as_int64()};
    if (const std::int64_t id = fields.at(2).as_int64(); id != 0)
      span.piece = stored_piece(loading, id, span.piece_offset + span.length);
    if (fields.size() > 5) span.block_id = fields[5].as_string();
  }
};

/// The id of the piece that holds its document.
template <>
struct Codec<Layout::Node::Child> {
  static void encode(std::string& into, const Layout::Node::Child& child) {
    append_number(into, child.node->stored->home().id);
  }
  static void decode(const json::value& from, Layout::Node::Child& child, Loading& loading) {
    const auto [known, is_new] = loading.nodes.try_emplace(from.as_int64());
    std::shared_ptr<const Layout::Node>& slot = known->second;
    if (is_new) {
      const PiecePtr piece = stored_piece(loading, from.as_int64(), 1);
      auto node = from_document<Layout::Node>(Content(piece).bytes(), loading);
      node.stored = piece;
      node.charge = Charge(loading.budget, node.footprint());
      if (node.spans.empty() != node.children.empty())
        slot = std::make_shared<Layout::Node>(std::move(node));
    }
    if (slot == nullptr) throw std::runtime_error("a blob's layout is damaged");
    child = {.end = slot->end(), .node = slot};
  }
};

template <>
struct Codec<Layout> {
  static void encode(std::string& into, const Layout& layout) {
    if (layout.root() != nullptr) {
      lazuli::encode(into, *layout.root());
    } else {
      into += "null";
    }
  }
  static void decode(const json::value& from, Layout& layout, Loading& loading) {
    if (from.is_null()) return;
    auto root = std::make_shared<Layout::Node>();
    lazuli::decode(from, *root, loading);
    layout = Layout(std::move(root));
  }
};

template std::string to_document(const BlobServiceProperties&);
template std::string to_document(const ContainerRecord&);
template std::string to_document(const BlobRecord&);
template std::string to_document(const StagedBlockRecord&);
template std::string to_document(const Layout::Node&);
template BlobServiceProperties from_document(std::string_view, Loading&);
template ContainerRecord from_document(std::string_view, Loading&);
template BlobRecord from_document(std::string_view, Loading&);
template StagedBlockRecord from_document(std::string_view, Loading&);

}  // namespace lazuli
