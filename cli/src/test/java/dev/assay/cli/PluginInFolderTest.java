package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.files.Disk;
import dev.assay.value.Json;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A plugin that has no cases but its skills', below a folder with settings. */
class PluginInFolderTest extends ProjectTest {
  private static final String KIT = "plugins/kit";

  @BeforeEach
  void writePlugin() throws IOException {
    project.write(
        "assay-settings.yaml", "agent: {type: command, command: [./agent.sh]}\nrepeats: 1");
    assertThat(project.write("agent.sh", "#!/bin/sh\necho ours").toFile().setExecutable(true))
        .isTrue();
    project.write(KIT + "/.claude-plugin/plugin.json", "{\"name\": \"kit\"}");
    project.write(KIT + "/commands/go.md", "Go.");
    for (String name : List.of("a", "b")) {
      project.skill(KIT + "/skills/" + name, "", "Be " + name + ".");
      suite(name, "");
    }
    project.git("init", "-q");
    project.git("add", ".");
    project.git("commit", "-qm", "Add the plugin");
  }

  private void suite(String skill, String more) {
    project.write(
        KIT + "/skills/" + skill + "/evals/assay.yaml",
        "cases:\n- {id: one, task: Go "
            + skill
            + "., checks: [{id: says, contains: ours}]}\n"
            + more);
  }

  /** The plan's rows that have changed, on an agent that takes whole plugins. */
  private List<String> changed() {
    assertThat(
            project
                .write("../bin/claude", "#!/bin/sh\necho '2.1.358 (Claude Code)'")
                .toFile()
                .setExecutable(true))
        .isTrue();
    project.env.put("ANTHROPIC_API_KEY", Subject.KEY);
    return project
        .json("plan", ".", "--against", "HEAD", "--agent", "claude")
        .exits(0)
        .json()
        .path("overview")
        .valueStream()
        .filter(row -> !row.path("state").asText().equals("unchanged"))
        .map(row -> (row.path("name").asText() + " " + row.at("/change/kind").asText("removed")))
        .toList();
  }

  @Test
  void itIsTestedWholeOnlyIfAPartHasChanged() throws IOException {
    project.write(KIT + "/README.md", "For people.");
    project.skill(KIT + "/skills/a", "", "Be another.");
    assertThat(changed()).containsExactly("a edited");

    project.write(KIT + "/commands/go.md", "Go now.");
    assertThat(changed()).containsExactly("a edited", "kit (plugin) edited");

    Disk.remove(project.root.resolve(KIT + "/commands"));
    assertThat(changed()).containsExactly("a edited", "kit (plugin) edited");
  }

  @Test
  void twoPluginsOfOneNameAreToldApart() {
    project.write("plugins/next/.claude-plugin/plugin.json", "{\"name\": \"kit\"}");
    project.write("plugins/next/commands/go.md", "Go.");
    project.write(KIT + "/commands/go.md", "Go now.");

    assertThat(changed()).containsExactly("kit (plugin) edited", "plugins/next (plugin) added");
  }

  @Test
  void anAgentThatCannotTakeTheChangedPartSaysSo() {
    project.write(KIT + "/commands/go.md", "Go now.");

    assertThat(project.assay("run", ".", "--against", "HEAD").exits(0).err())
        .contains("cannot take the commands of the plugin kit");
  }

  @Test
  void afterAMoveItIsComparedWithItsEarlierSelf() throws IOException {
    project.git("mv", KIT, "plugins/moved");
    assertThat(changed()).isEmpty();
    assertThat(project.json("run", "plugins/moved", "--against", "HEAD").exits(0).at("/unchanged"))
        .isEqualTo("true");

    project.write("plugins/moved/commands/go.md", "Go now.");
    assertThat(changed()).containsExactly("kit (plugin) renamed");

    Disk.remove(project.root.resolve("plugins"));
    assertThat(changed()).containsExactly("a removed", "b removed", "kit (plugin) removed");
  }

  @Test
  void aFolderSaysThatItsPartsAreLeftOutAndLintReadsThem() {
    assertThat(project.assay("plan", ".").exits(0).err()).contains("test it whole: " + KIT);

    project.write(KIT + "/hooks/hooks.json", "{");

    for (String target : List.of(".", KIT)) {
      Project.Result lint = project.assay("lint", target).exits(1);
      assertThat(lint.out() + lint.err()).contains("hooks/hooks.json");
    }
  }

  @Test
  void theAgentsPathStartsAtTheSettingsAndCasesLeftOutAreNamed() {
    suite("b", "- {id: own, task: Hi., skill: ../../a}");

    Project.Result run = project.json("run", KIT).exits(0);

    assertThat(run.each("/passed")).containsOnly("true");
    assertThat(run.err()).contains("the plugin is not tested on them: b-own");
  }

  @Test
  void whatOneSkillsGateAcceptsIsAcceptedInItsCasesAlone() {
    suite("a", "gate: {accept: [says]}");
    suite("b", "gate: {margin: 0.1}");

    String run = project.json("run", KIT).exits(0).at("/run");

    JsonNode plan =
        Json.parseOrMissing(
            Project.read(project.root.resolve(".assay/runs/" + run + "/plan.json")));
    assertThat(plan.findPath("accepted").findValuesAsText("caseId")).containsExactly("a-one");
  }
}
