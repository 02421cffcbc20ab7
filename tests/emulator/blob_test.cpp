#include "tests/emulator/support.hpp"

namespace lazuli {
namespace {

using Action = LeaseOrder::Action;

constexpr const char* kA = "aaaaaaaa-0000-0000-0000-000000000000";
constexpr const char* kB = "bbbbbbbb-0000-0000-0000-000000000000";

class Blobs : public EmulatorTest {
 protected:
  Result<Revision> write(const std::string& name, const std::string& text = "x",
                         const std::string& lease_id = "") {
    return emulator.call(PutBlob{
        .container = "files", .blob = name, .content = text, .conditions = {.lease_id = lease_id}});
  }
  ResultOf<GetBlob> read(const std::string& name, const BlobInstance& which = {}) {
    return emulator.call(GetBlob{.container = "files", .blob = name, .which = which});
  }
  Result<> erase(const std::string& name, const BlobInstance& which = {}) {
    return emulator.call(DeleteBlob{.container = "files", .blob = name, .which = which});
  }
  Result<LeaseReply> lease(const LeaseOrder& order) {
    return emulator.call(LeaseBlob{.container = "files", .blob = "a", .order = order});
  }
  void set(const BlobServicePropertiesChange& change) {
    emulator.call(SetBlobServiceProperties{.change = change}).require();
  }

  /// Goes through every page, one entry at a time.
  std::vector<std::string> list(ListBlobs request) {
    request.container = "files";
    request.page.max_results = 1;
    std::vector<std::string> seen;
    do {
      const auto page = *emulator.call(request);
      for (const ListedBlob& blob : page.items) {
        const BlobProperties& is = blob.properties;
        seen.push_back(blob.name + (is.snapshot.empty() ? "" : " snapshot") +
                       (is.previous_version ? " version" : "") + (is.deleted ? " deleted" : ""));
      }
      request.page.marker = page.next_marker;
    } while (!request.page.marker.empty());
    return seen;
  }

  Result<std::vector<std::string>> find(const std::string& where) {
    FindBlobsByTags request{.where = where, .page = {.max_results = 2}};
    std::vector<std::string> seen;
    do {
      const auto page = emulator.call(request);
      if (!page) return page.error();
      for (const TaggedBlob& blob : page->items) seen.push_back(blob.name);
      request.page.marker = page->next_marker;
    } while (!request.page.marker.empty());
    return seen;
  }
};

TEST_F(Blobs, LeaseGuardsWritesUntilItExpires) {
  write("a").require();
  lease({.proposed_id = kA, .duration = 15s}).require();
  emulator.advance(14s);
  EXPECT_EQ(outcome(write("a")), "412 LeaseIdMissing");
  EXPECT_EQ(outcome(write("a", "y", kB)), "412 LeaseIdMismatchWithBlobOperation");
  EXPECT_EQ(outcome(write("a", "y", kA)), "ok");
  EXPECT_EQ(outcome(lease({.proposed_id = kB})), "409 LeaseAlreadyPresent");
  emulator.advance(1s);
  EXPECT_EQ(read("a")->properties.lease.state, LeaseState::expired);
  EXPECT_EQ(outcome(write("a", "y", kA)), "412 LeaseLost");
  EXPECT_EQ(outcome(lease({.action = Action::renew, .id = kA})), "ok");
}

TEST_F(Blobs, BreakingCanOnlyBeShortened) {
  write("a").require();
  lease({.proposed_id = kA}).require();
  EXPECT_EQ(lease({.action = Action::break_lease, .break_period = 30s})->time_left, 30s);
  EXPECT_EQ(lease({.action = Action::break_lease, .break_period = 60s})->time_left, 30s);
  EXPECT_EQ(outcome(lease({.proposed_id = kA})), "409 LeaseIsBreakingAndCannotBeAcquired");
  EXPECT_EQ(outcome(lease({.action = Action::change, .id = kA, .proposed_id = kB})),
            "409 LeaseIsBreakingAndCannotBeChanged");
  EXPECT_EQ(outcome(write("a")), "412 LeaseIdMissing");
  emulator.advance(30s);
  EXPECT_EQ(outcome(lease({.action = Action::renew, .id = kA})),
            "409 LeaseIsBrokenAndCannotBeRenewed");
  EXPECT_EQ(outcome(lease({.proposed_id = kB})), "ok");
}

TEST_F(Blobs, SoftDeleteKeepsOverwritesAndDeletesForItsDays) {
  set({.delete_retention = {{.days = 2}}});
  write("a", "old").require();
  write("a", "new").require();
  write("b").require();
  erase("a").require();
  erase("b").require();
  EXPECT_THAT(list({}), IsEmpty());
  EXPECT_THAT(list({.include_snapshots = true, .include_deleted = true}),
              ElementsAre("a snapshot deleted", "a deleted", "b deleted"));
  emulator.advance(47h);
  emulator.call(UndeleteBlob{.container = "files", .blob = "a"}).require();
  emulator.advance(1h);
  EXPECT_THAT(list({.include_snapshots = true, .include_deleted = true}),
              ElementsAre("a snapshot", "a"));
  EXPECT_EQ(read("a")->content.bytes(), "new");
}

TEST_F(Blobs, VersionsOutliveTheirBlob) {
  set({.versioning = true});
  const BlobInstance first{.version_id = write("a", "one")->version_id};
  const BlobInstance second{.version_id = write("a", "two")->version_id};
  EXPECT_THAT(list({.include_versions = true}), ElementsAre("a version", "a"));
  EXPECT_THAT(list({.include_deleted_with_versions = true}), ElementsAre("a"));
  EXPECT_EQ(outcome(erase("a", second)), "403 OperationNotAllowedOnRootBlob");
  erase("a").require();
  EXPECT_EQ(outcome(read("a")), "404 BlobNotFound");
  EXPECT_EQ(read("a", first)->content.bytes(), "one");
  EXPECT_THAT(list({.include_deleted_with_versions = true}), ElementsAre("a version"));
  erase("a", first).require();
  EXPECT_EQ(outcome(read("a", first)), "404 BlobNotFound");
  EXPECT_EQ(read("a", second)->content.bytes(), "two");
}

TEST_F(Blobs, DeletedContainerCanBeRestoredForItsDays) {
  set({.container_retention = {{.days = 1}}});
  write("a").require();
  emulator.call(DeleteContainer{.container = "files"}).require();
  account.restore(account.snapshot());
  const ContainerInfo deleted = emulator.call(ListContainers{.include_deleted = true})->items.at(0);
  const RestoreContainer restore{
      .container = "files", .deleted_name = "files", .deleted_version = deleted.deleted_version};
  EXPECT_EQ(outcome(emulator.call(restore)), "ok");
  EXPECT_EQ(outcome(read("a")), "ok");
  emulator.call(DeleteContainer{.container = "files"}).require();
  emulator.advance(24h);
  EXPECT_EQ(outcome(emulator.call(restore)), "404 ContainerNotFound");
}

TEST_F(Blobs, RehydrationFollowsTheClock) {
  write("a").require();
  emulator.call(SetBlobTier{.container = "files", .blob = "a", .tier = Tier::archive}).require();
  EXPECT_TRUE(
      emulator.call(SetBlobTier{.container = "files", .blob = "a", .tier = Tier::cool})->pending);
  emulator.advance(14h);
  EXPECT_EQ(outcome(read("a")), "409 BlobArchived");
  emulator.advance(1h);
  EXPECT_EQ(read("a")->properties.tier.value_or(TierSetting{}).tier, Tier::cool);
}

TEST_F(Blobs, TagQueriesPageThroughCurrentBlobs) {
  for (const std::string number : {"1", "2", "3", "4", "5", "6"}) {
    emulator
        .call(
            PutBlob{.container = "files", .blob = number, .tags = {{"kind", "job"}, {"n", number}}})
        .require();
  }
  erase("3").require();
  write("4").require();
  EXPECT_THAT(*find("kind='job'"), ElementsAre("1", "2", "5", "6"));
  EXPECT_THAT(*find("kind = 'job' and \"n\" > '1' AND n <= '6' AND @container = 'files'"),
              ElementsAre("2", "5", "6"));
  EXPECT_THAT(*find("kind = 'job' AND @container = 'other'"), IsEmpty());
  for (const char* bad :
       {"", "n", "n = 1", "n <> '1'", "n = '1' OR n = '2'", "n = '1", "@container = 'files'"}) {
    EXPECT_EQ(outcome(find(bad)), "400 InvalidQueryParameterValue") << bad;
  }
}

TEST_F(Blobs, TagConditionsTakeOrAndBrackets) {
  emulator.call(PutBlob{.container = "files", .blob = "a", .tags = {{"x", "1"}, {"y", "2"}}})
      .require();
  const auto read_if = [&](const std::string& expression) {
    return outcome(emulator.call(
        GetBlob{.container = "files", .blob = "a", .conditions = {.if_tags = expression}}));
  };
  EXPECT_EQ(read_if("x = '1' OR x = '0' AND y = '0'"), "ok");
  EXPECT_EQ(read_if("(x = '1' OR x = '0') AND y <> '2'"), "412 ConditionNotMet");
  EXPECT_EQ(read_if(std::string(10'000, '(')), "400 InvalidHeaderValue");
}

TEST_F(Blobs, CopiesRaiseEventsWithTheirType) {
  emulator.call(PutBlob{.container = "files", .blob = "a", .type = BlobType::append}).require();
  emulator.subscribe({.events = {EventType::blob_created}, .queue = "jobs", .base64 = false});
  const auto source =
      *emulator.call(GetBlob{.container = "files", .blob = "a", .with_layout = true});
  emulator.call(CopyBlob{.container = "files", .blob = "b", .source = source}).require();
  EXPECT_THAT(texts(get()),
              ElementsAre(testing::AllOf(HasSubstr("\"CopyBlob\""), HasSubstr("\"AppendBlob\""))));
}

TEST(PageBlobs, MatchAPlainStringThroughRandomWritesAndRestarts) {
  const TemporaryFolder folder;
  constexpr std::uint64_t kPages = 40;
  std::string expected(kPages * 512, '\0');
  Random random(1);
  for (int start = 0; start < 4; ++start) {
    Emulator emulator({.location = folder.path});
    if (start == 0) {
      emulator.call(CreateContainer{.container = "disks"}).require();
      emulator
          .call(PutBlob{
              .container = "disks", .blob = "a", .type = BlobType::page, .size = expected.size()})
          .require();
    }
    for (int step = 0; step < 150; ++step) {
      ASSERT_EQ(emulator.call(GetBlob{.container = "disks", .blob = "a"})->content.bytes(),
                expected);
      const std::uint64_t first = random.next() % kPages;
      const std::uint64_t count = 1 + (random.next() % std::min<std::uint64_t>(6, kPages - first));
      const std::string bytes(count * 512, static_cast<char>(step % 4 == 0 ? 0 : step));
      emulator
          .call(PutPage{.container = "disks",
                        .blob = "a",
                        .range = {first * 512, ((first + count) * 512) - 1},
                        .content = step % 4 == 0 ? Content() : Content(bytes)})
          .require();
      expected.replace(first * 512, bytes.size(), bytes);
    }
  }
}

}  // namespace
}  // namespace lazuli
