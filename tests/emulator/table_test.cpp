#include <limits>
#include <set>

#include "emulator/table/entity_json.hpp"
#include "lazuli/table_requests.hpp"
#include "tests/emulator/support.hpp"

namespace lazuli {
namespace {

using Keys = std::vector<std::string>;

Entity entity(std::string partition, std::string row, Properties properties = {}) {
  return {.partition_key = std::move(partition),
          .row_key = std::move(row),
          .properties = std::move(properties)};
}

DateTime date_time(std::string_view text) {
  return parse_date_time(text).value_or(DateTime::min());
}

Keys keys_of(const EntityPage& page) {
  Keys keys;
  for (const EntityPtr& found : page.entities)
    keys.push_back(found->partition_key + found->row_key);
  return keys;
}

class Tables : public EmulatorTest {
 protected:
  Tables() { emulator.call(CreateTable{.table = "Orders"}, kUncounted).require(); }

  Result<EntityPtr> insert(Entity added) {
    return emulator.call(InsertEntity{.table = "orders", .entity = std::move(added)});
  }
  std::string insert_with(std::string name, PropertyValue value) {
    return outcome(emulator.call(InsertOrReplaceEntity{
        .table = "orders", .entity = entity("p", "r", {{std::move(name), std::move(value)}})}));
  }
  Result<EntityPage> query(std::string filter) {
    return emulator.call(QueryEntities{.table = "orders", .filter = std::move(filter)});
  }
  Keys found(std::string filter) { return keys_of(*query(std::move(filter))); }

  void fill_partition(const std::string& partition, int rows) {
    for (int row = 0; row < rows; ++row)
      insert(entity(partition, std::to_string(1'000'000 + row))).require();
  }
};

TEST_F(Tables, NamesKeepTheirCaseAndCompareWithoutIt) {
  EXPECT_EQ(*emulator.call(GetTable{.table = "ORDERS"}), "Orders");
  EXPECT_EQ(outcome(emulator.call(CreateTable{.table = "orders"})), "409 TableAlreadyExists");
  EXPECT_EQ(outcome(emulator.call(CreateTable{.table = "1st"})), "400 InvalidResourceName");
  EXPECT_EQ(outcome(emulator.call(CreateTable{.table = "a-b"})), "400 InvalidResourceName");
  EXPECT_EQ(outcome(emulator.call(CreateTable{.table = "ab"})), "400 OutOfRangeInput");
  EXPECT_EQ(outcome(emulator.call(CreateTable{.table = "Tables"})), "400 InvalidInput");
  EXPECT_EQ(outcome(emulator.call(CreateTable{.table = std::string(63, 'a')})), "ok");
}

TEST_F(Tables, ADeletedTableComesBackEmpty) {
  fill_partition("p", 300);
  emulator.call(DeleteTable{.table = "orders"}).require();
  EXPECT_EQ(outcome(query("")), "404 TableNotFound");
  EXPECT_EQ(outcome(emulator.call(DeleteTable{.table = "orders"})), "404 ResourceNotFound");
  emulator.call(CreateTable{.table = "orders"}).require();
  EXPECT_THAT(found(""), IsEmpty());
}

TEST_F(Tables, TimestampsFollowTheClockAndNoEtagComesTwice) {
  const AccountState empty = account.snapshot();
  const EntityPtr first = *insert(entity("p", "r"));
  EXPECT_EQ(first->timestamp, emulator.now());
  account.restore(empty);
  EXPECT_GT((*insert(entity("p", "r")))->timestamp, first->timestamp);
  EXPECT_EQ(outcome(emulator.call(
                UpdateEntity{.table = "orders", .entity = *first, .if_match = first->etag()})),
            "412 UpdateConditionNotSatisfied");
  emulator.advance(1h);
  EXPECT_EQ((*insert(entity("p", "s")))->timestamp, emulator.now());
}

TEST_F(Tables, KeysHaveLimits) {
  for (const char* key : {"a/b", "a\\b", "a#", "?", "\t", "\x7F", "\u0085", "\xFF"})
    EXPECT_EQ(outcome(insert(entity("p", key))), "400 OutOfRangeInput") << key;
  for (const char* key : {"", " ", "it's", "100%", "é", "\u00A0"})
    EXPECT_EQ(outcome(insert(entity(key, key))), "ok") << key;
  EXPECT_EQ(outcome(insert(entity(std::string(1024, 'x'), ""))), "ok");
  EXPECT_EQ(outcome(insert(entity(std::string(1025, 'x'), ""))), "400 PropertyValueTooLarge");
}

TEST_F(Tables, PropertiesHaveLimits) {
  EXPECT_EQ(insert_with("a", std::string(32 << 10, 'x')), "ok");
  EXPECT_EQ(insert_with("a", std::string((32 << 10) - 1, 'x') + "😀"), "400 PropertyValueTooLarge");
  EXPECT_EQ(insert_with("a", Binary{std::string(64 << 10, 'x')}), "ok");
  EXPECT_EQ(insert_with("a", Binary{std::string((64 << 10) + 1, 'x')}),
            "400 PropertyValueTooLarge");
  EXPECT_EQ(insert_with("a", date_time("1601-01-01")), "ok");
  EXPECT_EQ(insert_with("a", date_time("1600-12-31T23:59:59Z")), "400 OutOfRangeInput");
  EXPECT_EQ(insert_with("a", Guid{}), "400 InvalidInput");
  EXPECT_EQ(insert_with("a", "\xFF"), "400 InvalidInput");
  EXPECT_EQ(insert_with(std::string(255, 'a'), 1), "ok");
  EXPECT_EQ(insert_with(std::string(256, 'a'), 1), "400 PropertyNameTooLong");
  EXPECT_EQ(insert_with("RowKey", 1), "400 DuplicatePropertiesSpecified");
  for (const char* name : {"", "1a", "a-b", "a b", "a\"b", "a€", "😀", "a—b", "a\u00A0b", "a\u0085",
                           "\u0663a", "\u0301a", "\uE000", "a\U0010FFFF", "a\xFF"})
    EXPECT_EQ(insert_with(name, 1), "400 PropertyNameInvalid") << name;
  for (const char* name : {"Größe", "_名前", "किताब", "a\u0663", "e\u0301", "이름", "\U00020000"})
    EXPECT_EQ(insert_with(name, 1), "ok") << name;
}

TEST(Entity, SaysWhyAPropertyCannotBeGot) {
  const Entity order{.properties = {{"Total", 12.5}}};
  using testing::ThrowsMessage;
  EXPECT_THAT([&] { return order.get<int>("Total"); },
              ThrowsMessage<std::out_of_range>("the entity's Total has the type Edm.Double"));
  EXPECT_THAT([&] { return order.get<int>("Count"); },
              ThrowsMessage<std::out_of_range>("the entity has no Count"));
}

TEST_F(Tables, AMergeCannotPassTheLimitsOfAnEntity) {
  Entity wide = entity("p", "wide");
  Entity large = entity("p", "large");
  for (int number = 0; number < 252; ++number) {
    const std::string name = "a" + std::to_string(number);
    wide.properties.push_back({name, number});
    if (number < 15) large.properties.push_back({name, Binary{std::string(64 << 10, 'x')}});
  }
  insert(wide).require();
  insert(large).require();
  const auto merge = [&](const char* row) {
    const Property more{"more", Binary{std::string(64 << 10, 'x')}};
    return outcome(
        emulator.call(MergeEntity{.table = "orders", .entity = entity("p", row, {more})}));
  };
  EXPECT_EQ(merge("wide"), "400 TooManyProperties");
  EXPECT_EQ(merge("large"), "400 EntityTooLarge");
  EXPECT_EQ(query("RowKey eq 'wide'")->entities.at(0)->properties, wide.properties);
}

TEST_F(Tables, KeysSortByUtf16CodeUnits) {
  for (const char* row : {"\uFFFD", "a", "😀", "B", "é", ""}) insert(entity("", row)).require();
  EXPECT_THAT(found(""), ElementsAre("", "B", "a", "é", "😀", "\uFFFD"));
  EXPECT_THAT(found("RowKey gt 'é' and RowKey lt '\uFFFD'"), ElementsAre("😀"));
}

TEST_F(Tables, FiltersCompareEachType) {
  const char* const json =
      R"({"PartitionKey":"p","RowKey":"","s":"it's","b":true,"i":3,"d":2.5,)"
      R"("l":"9007199254740993","l@odata.type":"Edm.Int64","small":"3","small@odata.type":"Edm.Int64",)"
      R"("t":"2020-01-02T03:04:05.1234567Z","t@odata.type":"Edm.DateTime",)"
      R"("g":"C9DA6455-213D-42C9-9A79-3E9149A57833","g@odata.type":"Edm.Guid",)"
      R"("x":"AP8=","x@odata.type":"Edm.Binary","nan":"NaN","nan@odata.type":"Edm.Double"})";
  insert(parse_entity(json)->entity).require();
  for (const char* filter : {"s eq 'it''s'",
                             "b",
                             "b eq true",
                             "not (b eq false)",
                             "4 gt i",
                             "i ge -3",
                             "d lt 2.6",
                             "d eq 25E-1",
                             "d gt 2",
                             "l gt 9007199254740992L",
                             "small eq 3",
                             "x eq X'00ff'",
                             "x gt binary'00'",
                             "t eq datetime'2020-01-02T04:04:05.1234567+01:00'",
                             "t gt datetime'2020-01-02T03:04:05.1234566'",
                             "Timestamp gt datetime'2020-01-02'",
                             "g eq guid'c9da6455-213d-42c9-9a79-3e9149a57833'",
                             "not (absent eq 1)",
                             "nan ne 1.0",
                             "i eq 3 or i eq 4 and i eq 5",
                             "true",
                             " ",
                             "t ne ''"}) {
    EXPECT_THAT(found(filter), ElementsAre("p")) << filter;
  }
  for (const char* filter :
       {"absent ne 1", "absent", "i eq '3'", "i eq 3L", "S eq 'it''s'", "nan lt 1.0", "t gt ''",
        "(i eq 3 or i eq 4) and i eq 5", "false", "not b", "i lt 1.5", "i le '1'"}) {
    EXPECT_THAT(found(filter), IsEmpty()) << filter;
  }
}

TEST_F(Tables, BadFiltersSayWhy) {
  EXPECT_EQ(query("aaa bbb ccc").error().message, "Syntax error at position 7 in 'aaa bbb ccc'.");
  EXPECT_THAT(query("a eq 5000000000").error().message, HasSubstr("'Edm.Int32' literal"));
  for (const char* filter :
       {"a eq", "a eq 'b", "(a eq 1", "a eq 1)", "()", "a == 1", "a eq null", "1", "a eq guid'1'",
        "a eq X'0'", "a eq datetime'2021-02-29'", "RowKey eq 1", "a eq 1 AND b eq 2", "a eq -"}) {
    EXPECT_EQ(outcome(query(filter)), "400 InvalidInput") << filter;
  }
  EXPECT_EQ(outcome(query("startswith(a, 'b')")), "501 NotImplemented");
  EXPECT_EQ(outcome(query("a eq b")), "501 NotImplemented");
}

TEST_F(Tables, FiltersThatAreTooDeepOrLongAreRefused) {
  EXPECT_EQ(outcome(query(std::string(200, '(') + "a" + std::string(200, ')'))), "ok");
  EXPECT_THAT(query(std::string(30'000, '(')).error().message, HasSubstr("Recursion depth"));
  EXPECT_THAT(query("a eq '" + std::string(40'000, 'x') + "'").error().message,
              HasSubstr("at most"));
}

// A page ends after 100,000 entities are read, so a whole answer shows that fewer were.
TEST_F(Tables, AQueryReadsOnlyTheKeysThatItNames) {
  fill_partition("b", 100'100);
  for (const char* partition : {"a", "c"}) insert(entity(partition, "x", {{"n", 1}})).require();
  for (const char* filter : {"PartitionKey eq 'a' or PartitionKey eq 'c'", "RowKey eq 'x'",
                             "not (RowKey lt 'x') and n eq 1"}) {
    EXPECT_THAT(found(filter), ElementsAre("ax", "cx")) << filter;
    EXPECT_FALSE(query(filter)->next) << filter;
  }
  const EntityPage scan = *query("n eq 1");
  EXPECT_THAT(keys_of(scan), ElementsAre("ax"));
  EXPECT_THAT(keys_of(*emulator.call(
                  QueryEntities{.table = "orders", .filter = "n eq 1", .next = scan.next})),
              ElementsAre("cx"));
}

TEST_F(Tables, ManyInsertsAndDeletesInAnyOrderKeepTheKeysSorted) {
  Random random(1);
  std::set<std::string> kept;
  for (int step = 0; step < 6000; ++step) {
    const std::string row = std::to_string(random.next() % 1000);
    const bool grows = step % 3000 < 1500;
    if (grows) {
      ASSERT_EQ(insert(entity("", row)).ok(), kept.insert(row).second);
    } else {
      ASSERT_EQ(emulator.call(DeleteEntity{.table = "orders", .row_key = row}).ok(),
                kept.erase(row) == 1);
    }
    if (step % 250 != 0) continue;
    ASSERT_EQ(found(""), Keys(kept.begin(), kept.end())) << step;
  }
}

TEST_F(Tables, APageHasAtMostAThousand) {
  fill_partition("p", 1001);
  const EntityPage page = *query("");
  EXPECT_EQ(page.entities.size(), 1000);
  EXPECT_EQ(page.next, (EntityKey{.partition = "p", .row = "1001000"}));
  EXPECT_FALSE(query("RowKey lt '1001000'")->next);
  EXPECT_EQ(outcome(emulator.call(QueryEntities{.table = "orders", .top = 1001})),
            "400 InvalidInput");
}

TEST_F(Tables, TheHabitEndsPagesEarlyAndLosesNothing) {
  fill_partition("p", 5);
  account.set_habits({.short_pages = true});
  std::vector<std::size_t> sizes;
  QueryEntities next{.table = "orders"};
  for (bool more = true; more; more = next.next.has_value()) {
    const EntityPage page = *emulator.call(next);
    sizes.push_back(page.entities.size());
    next.next = page.next;
  }
  EXPECT_THAT(sizes, ElementsAre(0, 3, 1, 1));
  const Page<std::string> first = *emulator.call(QueryTables{});
  EXPECT_THAT(first.items, IsEmpty());
  EXPECT_THAT(emulator.call(QueryTables{.marker = first.next_marker})->items,
              ElementsAre("Orders"));
}

TEST_F(Tables, ADeletedNameIsBusyUnderTheHabit) {
  account.set_habits({.delete_wait = true});
  emulator.call(DeleteTable{.table = "orders"}).require();
  EXPECT_EQ(outcome(emulator.call(CreateTable{.table = "Orders"})), "409 TableBeingDeleted");
  emulator.advance(40s);
  EXPECT_EQ(outcome(emulator.call(CreateTable{.table = "Orders"})), "ok");
}

TEST_F(Tables, ATransactionIsOneBilledCallOfAtMostAHundredChanges) {
  EntityGroupTransaction transaction{.table = "orders"};
  for (int row = 0; row < 101; ++row)
    transaction.changes.push_back({.entity = entity("p", std::to_string(row))});
  EXPECT_EQ(outcome(emulator.call(transaction)), "400 InvalidInput");
  transaction.changes.pop_back();
  account.reset_counters();
  EXPECT_EQ(emulator.call(transaction)->size(), 100);
  EXPECT_EQ(emulator.counters().transactions, 1);
  EXPECT_EQ(emulator.counters().cost, 36);
}

TEST(EntityJson, EveryValueComesBackAsItWas) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Random random(1);
  Entity sent = entity("\"\\", "é");
  sent.timestamp = date_time("2026-01-01T00:00:10.25Z");
  for (const PropertyValue& value : std::vector<PropertyValue>{
           "\n\"😀", "", true, std::numeric_limits<std::int32_t>::min(),
           std::numeric_limits<std::int64_t>::max(), 1.0, 1e22, 5e-324, 0.1 + 0.2,
           2.2250738585072011e-308, 1234567890123456789.0, kInfinity, -kInfinity,
           Guid::draw(random), Binary{}, Binary{{'\0', '\xFF'}},
           date_time("9999-12-31T23:59:59.9999999Z"), date_time("1601-01-01")}) {
    sent.properties.push_back({"p" + std::to_string(sent.properties.size()), value});
  }
  std::string json = "{";
  append_members(json, sent, DateTimeText(sent.timestamp), MetadataLevel::minimal);
  close_json(json, '}');
  EXPECT_EQ(parse_entity(json)->entity.properties, sent.properties);
  EXPECT_EQ(KeyView(parse_entity(json)->entity).copy(), KeyView(sent).copy());
  EXPECT_EQ(sent.etag(), "W/\"datetime'2026-01-01T00%3A00%3A10.25Z'\"");
  EXPECT_EQ(parse_etag("W/\"datetime'2026-01-01T00:00:10.2500000Z'\""), sent.timestamp);
}

TEST(EntityJson, ANumberTooLargeForAnInt32IsADouble) {
  EXPECT_EQ(parse_entity(R"({"a":2147483648})")->entity.get<double>("a"), 2147483648.0);
  EXPECT_EQ(parse_entity(R"({"a":1,"a@odata.type":"Edm.Double"})")->entity.get<double>("a"), 1.0);
}

TEST(EntityJson, WhatIsNoEntityIsRefused) {
  for (const char* json :
       {"", "[]", "{", "{} {}", R"({"a":{}})", R"({"a":[1]})", R"({"RowKey":1})", R"({"a":1e999})",
        R"({"a":"x","a@odata.type":"Edm.Int64"})", R"({"a":1.5,"a@odata.type":"Edm.Int32"})",
        R"({"a":"1","a@odata.type":"Edm.Decimal"})"}) {
    EXPECT_EQ(outcome(parse_entity(json)), "400 InvalidInput") << json;
  }
}

}  // namespace
}  // namespace lazuli
