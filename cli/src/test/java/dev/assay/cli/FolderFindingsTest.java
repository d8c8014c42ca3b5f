package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What one suite's own report says of having been run with others. */
class FolderFindingsTest extends ProjectTest {
  @Test
  void aSuiteSaysThatItSharedItsErrorRateAndAloneItDoesNot() {
    for (String name : List.of("one", "two")) {
      project.skill("skills/" + name, "", "Say Ahoy.");
      project.write(
          "skills/" + name + "/evals/assay.yaml",
          """
          agent: {type: scripted, script: {rules: [{guidance: Ahoy, say: good, otherwise: {say: bad}}]}}
          conditions: [task-only, skill-inlined]
          cases: [{task: Go, checks: [contains: good]}, {task: Go on, checks: [contains: good]}]
          """);
    }
    Project.Result both = project.json("run", "skills").exits(0);
    assertThat(both.at("/suites/0/design/among")).isEqualTo("2");
    assertThat(both.at("/suites/0/comparisons/0/finding")).isEqualTo("earns-its-place");
    for (String format : List.of("markdown", "html")) {
      project
          .assay("report", both.at("/suites/0/run"), "--format", format, "--output", format)
          .exits(0);
      assertThat(Project.read(project.root.resolve(format)))
          .contains("One of 2 skills run together", "97.5% interval")
          .doesNotContain(", topped up");
    }
    assertThat(project.assay("run", "skills/one").exits(0).out())
        .contains("95% interval")
        .doesNotContain("run together");
  }
}
