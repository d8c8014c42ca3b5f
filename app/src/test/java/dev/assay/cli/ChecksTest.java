package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each check accepts an example and rejects a near miss. */
class ChecksTest extends ProjectTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
              {contains: BREAKING} | a BREAKING change | a breaking change
              {contains: straße, ignore-case: true} | STRASSE | strase
              {not-contains: hype} | plain | hyper
              {contains-any: [a1, b2]} | x b2 | a2 b1
              {not-contains-any: [a1, b2]} | a2 b1 | x b2
              {contains-all: [a1, b2]} | b2 a1 | a1 b1
              {in-order: [ab, bc]} | ab bc | abc
              {equals: 42} | 42 | 42.0
              {matches: '^v\\d+$'} | v12 | v12a
              {not-matches: 'thrill(ed)?', ignore-case: true} | calm | Thrilled
              {length: {max: 2}} | 😀😀 | abc
              {length: {min: 2, unit: words}} | one two | one-two
              {urls-from-inputs: true} | See https://example.com/docs. | See https://example.com/doc
              {json: true} | {"a": 1} | {"a": 1} and more
              {json: false} | words | [1]
              {json: true, at: /a} | {"a": null} | {"b": 1}
              {equals: x, at: /a/0} | {"a": ["x"]} | {"a": "x"}
              {not-contains: x, at: /a} | {"a": "y"} | {"b": "y"}
              {json-schema: {type: object, properties: {n: {type: integer}}, required: [n]}} | {"n": 1} | {"n": "1"}
              {equals: x, every: /a, at: /n} | {"a": [{"n": "x"}, {"n": "x"}]} | {"a": [{"n": "x"}, {}]}
          {not-contains: x, every: ''} | ["y"] | []
          {matches: ^x, some: ''} | ["y", "x1"] | ["y", "1x"]
          {references-resolve: results.<id>} | [{"id": "a"}, {"id": "b", "in": "results.a.x"}] | [{"id": "a", "in": "results.b"}, {"id": "b"}]
          {references-resolve: results.<id>} | [{"id": "a"}] | [{"id": "a", "in": "results.a"}]
          {not-json-schema: {type: array}} | {} | words
          """)
  void acceptsAndRejects(String check, String good, String bad) {
    project.write("good", good);
    project.write("bad", bad);
    project.suite(
        "read -r name _; cat $1/$name",
        "defaults: {checks: ["
            + check
            + "]}\n"
            + "cases: [{task: good https://example.com/docs}, {task: bad"
            + " https://example.com/docs}]");
    assertThat(project.json("run", ".").exits(1).each("/checks/0/status"))
        .containsExactly("passed", "failed");
  }

  @Test
  void readsTheFinalWorkspaceAndAMissingFileFailsEvenWhenNegated() {
    Stream.of("kept", "edited", "deleted").forEach(name -> project.write("repo/" + name, "old"));
    project.write("schema.json", "{\"type\": \"array\"}");
    project.suite(
        "echo new > edited; rm deleted; echo '[]' > n.json; ln -s $1/schema.json link",
        """
        cases:
          - task: Go
            fixture: repo
            access: write
            checks: [{equals: old, file: kept}, {equals: new, file: ./edited}, {json-schema: schema.json, file: n.json}, {not-contains: x, file: deleted}, {contains: array, file: link}]
        """);
    assertThat(
            project
                .json("run", ".", "--allow-write")
                .exits(1)
                .json()
                .at("/attempts/0/checks")
                .findValuesAsText("status"))
        .containsExactly("passed", "passed", "passed", "failed", "failed");
    assertThat(project.root.resolve("repo/edited")).hasContent("old");
  }

  @Test
  void anAgentThatCannotShowSkillUseLeavesTheCheckUnrun() {
    project.skill("greeter", "", "");
    project.suite(
        "echo hi",
        """
        skill: greeter
        conditions: [skill]
        cases: [{task: Go, checks: [skill-used: true, contains: hi]}]\
        """);
    Project.Result run = project.json("run", ".").exits(0);
    assertThat(
            Stream.of("/checks/0/status", "/score", "/passed", "/skillUsed", "/costUsd")
                .map(pointer -> run.each(pointer).getFirst()))
        .containsExactly("unrun", "1.0", "null", "null", "null");
    assertThat(run.err()).contains("will be unrun");
    assertThat(project.assay("show", "last").out())
        .containsPattern("skill used.*\n +skill .* unknown");
    assertThat(project.json("show", "last").attempts()).isEqualTo(run.attempts());
  }

  @Test
  void anEmptyAnswerScoresZeroThoughItsNegativeChecksHold() {
    project.suite("true", "cases: [{task: Go, checks: [not-contains: x]}]");
    assertThat(project.json("run", ".").exits(1).each("/score")).containsExactly("0.0");
  }
}
