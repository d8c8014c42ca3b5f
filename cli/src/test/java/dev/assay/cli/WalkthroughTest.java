package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.util.List;
import org.commonmark.node.FencedCodeBlock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Follows the README and the tutorial, with the commands and files that they show. */
@Slow
class WalkthroughTest extends ProjectTest {
  private static final String SKILL =
      Project.read(Outside.HOME.resolve("examples/commit-message/SKILL.md"));
  private static final String RULE = "\n## Ticket\n\nEnd with the TICKET-RULE.\n";
  private final ModelServer model = new ModelServer();

  @BeforeEach
  void setUp() {
    project.sandbox();
    project.write("../home/.gitconfig", "[user]\nname = test\nemail = test@example.com\n");
    Subject.ANTHROPIC.setUp(project, model);
  }

  @AfterEach
  void stop() {
    model.close();
  }

  @Test
  void theReadmeLeadsFromNoCasesToABlockedPullRequest() throws Exception {
    String skill = SKILL.replace("commit-message", "my-skill");
    start("skills/my-skill", skill + RULE);
    // ManualTest runs the first block, which is for a clone of this repository.
    List<FencedCodeBlock> blocks = new ManualPage("README.md").blocks();
    assertThat(follow(blocks.subList(1, blocks.size())))
        .contains("skill helps on these cases", "nothing to compare");

    // That file is the one which actionlint checks.
    String workflow = Project.read(project.root.resolve(".github/workflows/assay.yml"));
    assertThat(workflow)
        .isEqualTo(
            Project.read(Outside.HOME.resolve("examples/workflows/pull-request.yml"))
                .replaceFirst("#.*\n", ""));

    // A runner has only what was committed. The Action calls Assay like this; see ActionTest.
    project.git("clone", "-q", ".", "../runner");
    project.write("../runner/skills/my-skill/SKILL.md", skill);
    var action =
        new ShownCommand(
            "assay run . --all --against=main --yes "
                + workflow.replaceFirst("(?s).*options: ([^\n]*).*", "$1"));
    assertThat(project.from("../runner").assay(action.arguments()).exits(1).out())
        .contains("Gate blocked by 1 skill");
  }

  @Test
  void theTutorialsCommandsWork() throws Exception {
    start("commit-message", SKILL);
    new SavedChat(project, "one", project.root)
        .user("Write a commit message for my change to retry.py.")
        .agent("Retry failed uploads three times")
        .user("No, we always end with the ticket. This one is T-1.")
        .save();
    assertThat(follow(new ManualPage("docs/tutorial.md").blocks()))
        .contains(
            "wrote a helper script ending in .py (count.py)",
            "Wrote SKILL.md",
            "Recall 100%",
            "# You said: we always end with the ticket")
        .containsPattern("Ticket +\\d+ +needed");
    assertThat(Project.read(project.root.resolve("summary.md"))).contains("helps on these cases");
  }

  private void start(String folder, String skill) throws IOException {
    project.write(folder + "/SKILL.md", skill);
    project.git("init", "-qb", "main");
    project.git("add", "-A");
    project.git("commit", "-qm", "First");
    String name = project.root.resolve(folder).getFileName().toString();
    model.script(request -> reply(request, name));
  }

  /** Runs each command, and saves each YAML block as the file that its first line names. */
  private String follow(List<FencedCodeBlock> blocks) throws IOException, InterruptedException {
    var printed = new StringBuilder();
    for (FencedCodeBlock block : blocks) {
      if (block.getInfo().equals("yaml")) {
        String[] nameAndText = block.getLiteral().split("\n", 2);
        project.write(nameAndText[0].replace("# ", ""), nameAndText[1]);
      }
      for (ShownCommand command : ShownCommand.in(block)) {
        String pick = command.line().contains("--from-history") ? "1\n" : "";
        printed.append(command.run(project, pick + "y\ny\n"));
      }
    }
    return printed.toString();
  }

  /** A model that names a ticket only if its skill says so, and writes a script on the way. */
  private static ModelReply reply(ModelRequest request, String skill) {
    if (request.has("You are making a test case")) {
      return ModelReply.say(
          """
          {"goal": "A message for the change.", "knows": ["The ticket is T-1."],
           "criteria": [{"id": "ticket", "text": "Names a ticket.", "quote": "we always end with the ticket"}]}\
          """);
    }
    if (request.has("You are improving")) {
      return AuthoringTest.proposal("SKILL.md", SKILL + RULE);
    }
    if (request.has("good_answer")) {
      return ModelReply.say(
          AuthoringTest.draft("Names a ticket.").text().replace("\"c0\"", "\"cache-avatars\""));
    }
    if (request.isJudge()) {
      return ModelReply.say(request.ruling(answer -> answer.contains("T-1")).toString());
    }
    if (request.step() == 0 && request.has(skill) && !request.has("diet")) {
      return Subject.ANTHROPIC.loadSkill(skill);
    }
    return request.step() == 1
        ? Subject.ANTHROPIC.write(request, "count.py", "print(1)")
        : ModelReply.say(request.has("TICKET-RULE") ? "Fix it, T-1" : "Fix it");
  }
}
