package dev.assay.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.assay.check.JsonRule;
import dev.assay.check.TextRule;
import dev.assay.check.TraceRule;
import dev.assay.suite.Check;
import dev.assay.suite.Rule;
import dev.assay.suite.Vars;
import dev.assay.value.Problems;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The check that each way of writing one stands for. RulesTest has what the rules accept. */
class CheckReaderTest {
  private static List<Check> read(String yaml) {
    var problems = new Problems();
    Path file = Path.of("assay.yaml");
    var value =
        new Value(
            YamlReader.read("{" + yaml + "}", file.toString(), problems),
            "a check",
            file,
            new Documents(Path.of(""), problems));
    List<Check> checks = new CheckReader(value, value.get("expected"), new Vars(Map.of())).read();
    assertThat(problems.all()).isEmpty();
    return checks;
  }

  static Stream<Arguments> rules() {
    List<String> both = List.of("a1", "b2");
    return Stream.of(
        arguments("contains: straße", new TextRule.Contains("straße")),
        arguments("contains-any: [a1, b2]", new TextRule.ContainsAny(both)),
        arguments("contains-all: [a1, b2]", new TextRule.ContainsAll(both)),
        arguments("in-order: [a1, b2]", new TextRule.InOrder(both)),
        arguments("equals: 42", new TextRule.Equals("42")),
        arguments("equals: 1.10", new TextRule.Equals("1.10")),
        // Digests were taken of the first three spellings. No double holds the others.
        arguments(
            "json-schema: {enum: [1.10, 1e3, 0.0001, 1e400, 0.10000000000000000001]}",
            new JsonRule.JsonSchema("{\"enum\":[1.1,1000.0,1.0E-4,1e400,0.10000000000000000001]}")),
        arguments("matches: '^v\\d+$'", new TextRule.Matches("^v\\d+$")),
        arguments("length: {max: 2}", new TextRule.Length(null, 2, TextRule.Unit.CHARACTERS)),
        arguments(
            "length: {min: 2, unit: words}", new TextRule.Length(2, null, TextRule.Unit.WORDS)),
        arguments("urls-from-inputs: true", new TextRule.UrlsFromInputs()),
        arguments("json: true", new JsonRule.Json()),
        arguments(
            "json-schema: {properties: {n: {type: integer}}, required: [n]}",
            new JsonRule.JsonSchema(
                "{\"properties\":{\"n\":{\"type\":\"integer\"}},\"required\":[\"n\"]}")),
        arguments("references-resolve: r.<id>", new JsonRule.ReferencesResolve("r.<id>", "id")),
        arguments("tool-used: write", new TraceRule.ToolUsed("write", null, 1, null, false, false)),
        arguments(
            "tool-used: {name: read, arguments: {target: a}, min: 2}",
            new TraceRule.ToolUsed("read", "{\"target\":\"a\"}", 2, null, false, false)),
        arguments(
            "tool-used: {name: read, arguments: {target: {matches: ^src/}}, calls: every}",
            new TraceRule.ToolUsed(
                "read", "{\"target\":{\"matches\":\"^src/\"}}", 1, null, true, false)),
        arguments(
            "tool-used: {name: shell, max: 1}",
            new TraceRule.ToolUsed("shell", null, 1, 1, false, false)),
        arguments("tool-order: [a1, b2]", new TraceRule.ToolOrder(both)),
        arguments("command-run: npm (run )?test", new TraceRule.CommandRun("npm (run )?test")),
        arguments("skill-used: true", new TraceRule.SkillUsed(null, false)),
        arguments("skill-used: s, before-first-write: true", new TraceRule.SkillUsed("s", true)),
        arguments(
            "effort: {max-tool-calls: 2, max-failed-calls: 0, max-tokens: 5}",
            new TraceRule.Effort(
                Map.of(
                    TraceRule.Measure.TOOL_CALLS, 2.0,
                    TraceRule.Measure.FAILED_CALLS, 0.0,
                    TraceRule.Measure.TOKENS, 5.0))));
  }

  @ParameterizedTest
  @MethodSource("rules")
  void readsTheRule(String yaml, Rule rule) {
    assertThat(read(yaml))
        .extracting(Check::rule, Check::negated)
        .containsExactly(tuple(rule, false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          not-contains: x                | contains: x
          not-contains-any: [a, b]       | contains-any: [a, b]
          not-matches: x                 | matches: x
          not-json-schema: {type: array} | json-schema: {type: array}
          not-tool-used: write           | tool-used: write
          json: false                    | json: true
          """)
  void aNegationHasTheSameRule(String negated, String plain) {
    assertThat(read(negated))
        .extracting(Check::rule, Check::negated)
        .containsExactly(tuple(read(plain).getFirst().rule(), true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          contains: x                       |      |    |       | false
          contains: x, ignore-case: true    |      |    |       | true
          not-matches: x, ignore-case: true |      |    |       | true
          json: true, at: /a                | /a   |    |       | false
          equals: x, at: /a/0               | /a/0 |    |       | false
          equals: x, every: /a, at: /n      | /n   | /a | true  | false
          not-contains: x, every: ""        |      | '' | true  | false
          matches: ^x, some: ""             |      | '' | false | false
          """)
  void readsWhatTheRuleIsAppliedTo(
      String yaml, String at, String list, Boolean every, boolean ignoreCase) {
    assertThat(read(yaml).getFirst().subject())
        .extracting(Check.Subject::at, Check.Subject::each, Check.Subject::ignoreCase)
        .containsExactly(at, list == null ? null : new Check.Each(list, every), ignoreCase);
  }

  @Test
  void quotesFixtureIsACheckForEachPart() {
    List<String> files = List.of("*.txt");
    assertThat(read("quotes-fixture: ['*.txt']"))
        .map(Check::rule)
        .containsExactly(
            new JsonRule.QuotesFixture(files, JsonRule.Part.SHAPE),
            new JsonRule.QuotesFixture(files, JsonRule.Part.PATH),
            new JsonRule.QuotesFixture(files, JsonRule.Part.QUOTE));
  }
}
