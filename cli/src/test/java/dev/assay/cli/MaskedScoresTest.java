package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Masking changes no score. */
class MaskedScoresTest extends ProjectTest {
  private static final String TOKEN = "tok-4f9a81c2d7";

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void scoresAreTheSameWithAndWithoutAnUnrelatedCredential(long seed) {
    var words =
        new ArrayList<>(
            List.of(
                "postgres", "12345678", "user_table_1", "db.local:5432", "Sel3ct-All", "x1y2z3"));
    Collections.shuffle(words, new Random(seed));
    String said = String.join(" ", words.subList(0, 4));
    project.suite(
        "echo " + said + "; echo " + said + " > '" + words.get(1) + ".sql'",
        "defaults: {access: write}\ncases:\n"
            + words.stream()
                .map(
                    """
                      - task: Write a query with %1$s
                        checks: [contains: '%1$s', {not-contains: '%1$s', weight: 2}, {file-exists: '%1$s.*', weight: 4}]
                        probes: [{id: has, run: 'grep -q %1$s *.sql', weight: 8}]
                    """
                        ::formatted)
                .collect(joining()));
    Project.Result without =
        project.json("run", ".", "--allow-write", "--seed", "1", "--store", "a").exits(1);
    IntStream.range(0, words.size())
        .forEach(i -> project.env.put("SERVICE" + i + "_PASSWORD", words.get(i)));

    Project.Result with =
        project.json("run", ".", "--allow-write", "--seed", "1", "--store", "b").exits(1);

    assertThat(with.each("/score")).isEqualTo(without.each("/score")).doesNotContain("null");
    assertThat(Set.copyOf(with.each("/score"))).hasSize(3);
    assertThat(with.file(0, "answer.md"))
        .contains("[masked SERVICE")
        .doesNotContain("user_table_1", "Sel3ct-All");
    for (String again : List.of("replay", "probe")) {
      assertThat(project.json(again, "last", "--store", "b").exits(1).each("/score"))
          .isEqualTo(without.each("/score"));
    }
  }

  private void leakingSuite(String criteria) {
    project.env.put("API_TOKEN", TOKEN);
    project.write(
        "agent.sh", "echo call >> $1/calls; echo using $API_TOKEN; echo $API_TOKEN > config");
    project.write(
        "assay.yaml",
        "agent: {type: command, command: [sh, '{{suite}}/agent.sh', '{{suite}}'], inputs:"
            + " [agent.sh]}\n"
            + "cases: [{task: Go, access: write, "
            + criteria
            + "}]");
  }

  @Test
  void aCheckForALeakFailsAndStandsUntilItChanges() {
    leakingSuite(
        "checks: [not-matches: 'tok-[0-9a-f]+'], probes: [{id: p, run: '! grep -q tok- config'}]");
    assertThat(project.json("run", ".", "--allow-write").exits(1).each("/score"))
        .containsExactly("0.0");
    project.env.remove("API_TOKEN");
    project.assay("replay", "last").exits(1);
    project.assay("probe", "last").exits(1);

    leakingSuite("checks: [not-matches: 'tok-\\w+', contains: using]");
    Project.Result changed = project.json("replay", "last").exits(2);
    assertThat(changed.json().at("/attempts/0/checks").findValuesAsText("status"))
        .containsExactly("unrun", "passed");
    assertThat(changed.each("/score")).containsExactly("null");
    assertThat(changed.err()).contains("could sway it", "`assay run` makes such attempts anew");

    assertThat(project.json("run", ".", "--allow-write").exits(1).each("/score"))
        .containsExactly("0.5");
    project.assay("run", ".", "--allow-write").exits(1);
    assertThat(calls()).isEqualTo(2);

    leakingSuite("probes: [{id: p, run: '! grep -q tok config'}]");
    assertThat(project.json("probe", "last").exits(2).each("/score")).containsExactly("null");
  }

  @Test
  void aValueThatTheAgentCouldNotReachIsLeftAlone() {
    project.env.put("API_TOKEN", TOKEN);
    try (var model = new ModelServer()) {
      model.agent(_ -> ModelReply.say("Try " + TOKEN));
      project.write(
          "assay.yaml",
          Subject.OPENAI.setUp(project, model) + "cases: [{task: Go, checks: [contains: Try]}]");
      assertThat(project.json("run", ".").exits(0).file(0, "answer.md")).isEqualTo("Try " + TOKEN);
    }
  }

  @Test
  void aSavedPlanGetsItsCredentialsBackOrSpendsNothing() {
    project.env.put("API_TOKEN", TOKEN);
    project.write("fixture/config", TOKEN);
    project.suite(
        "echo call >> $1/calls; [ $(cat config) = "
            + TOKEN
            + " ] && [ $DB_PASS = lit-3ral-9 ] && echo real",
        "cases: [{task: Go, fixture: fixture, env: {DB_PASS: lit-3ral-9}, checks: [contains:"
            + " real]}]");
    project.assay("plan", ".", "--save").exits(0);
    project.env.remove("API_TOKEN");
    assertThat(project.assay("resume", "last").exits(2).err())
        .contains("API_TOKEN", "Set that variable again");
    assertThat(calls()).isZero();

    project.env.put("API_TOKEN", TOKEN);
    project.assay("resume", "last").exits(0);
    assertThat(Project.contents(project.root.resolve(".assay")).values())
        .noneMatch(text -> text.contains(TOKEN) || text.contains("lit-3ral-9"));
  }

  @Test
  void aChangedCheckOnAMaskedInputMakesTheAttemptAnew() {
    project.env.put("API_TOKEN", TOKEN);
    project.write("fixture/config", Base64.getEncoder().encodeToString(TOKEN.getBytes(UTF_8)));
    for (String text : List.of("debug", "verbose")) {
      project.write(
          "assay.yaml",
          "agent: {type: scripted, script: {rules: [say: hi]}}\n"
              + "cases: [{task: Go, fixture: fixture, checks: [{not-contains: "
              + text
              + ", file: config}]}]");
      project.assay("plan", ".", "--save").exits(0);
      assertThat(project.json("resume", "last").exits(0).each("/reused")).containsExactly("false");
    }
  }

  @Test
  void namesThatAreTheSameOnceMaskedLoseNoAttempt() {
    project.suite(
        "mkdir node_modules; for n in 1 2; do k=sk-${n}"
            + "a".repeat(32)
            + "; echo $n > $k; echo $n > node_modules/$k; done; echo hi",
        "cases: [{task: Go, access: write, checks: [contains: hi], probes: [{id: p, run: '[ $(cat"
            + " sk-* node_modules/* | wc -l) = 4 ]'}]}]");
    project.assay("run", ".", "--allow-write").exits(0);
    project.assay("probe", "last").exits(0);
    project.assay("export", "last").exits(0);
  }

  @Test
  void aSecretNeverBecomesPartOfAnId() {
    project.env.put("API_TOKEN", TOKEN);
    project.suite("echo hi", "cases: [{task: Use " + TOKEN + ", checks: [contains: hi]}]");
    assertThat(project.assay("run", ".").exits(2).err())
        .contains("assay.yaml:2:", "an `id` of its own")
        .doesNotContain("4f9a81");
    project.suite(
        "echo hi", "cases: [{id: uses-token, task: Use " + TOKEN + ", checks: [contains: hi]}]");
    project.assay("run", ".").exits(0);
  }
}
