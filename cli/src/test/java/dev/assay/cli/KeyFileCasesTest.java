package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which key files an agent gets. */
class KeyFileCasesTest extends ProjectTest {
  private static final String REAL = "real-5e1f7a90";

  @BeforeEach
  void commitAFixture() throws IOException {
    project.write("fixture/app.js", "");
    project.write("fixture/.env.example", "API_KEY=your-key-1\n");
    project.write("fixture/test/.env", "API_KEY=dummy-key-1\n");
    project.git("init", "-q");
    project.git("add", "-A");
    project.git("commit", "-qm", "first");
    project.write("fixture/.env", "API_KEY=" + REAL + "\n");
  }

  /** The agent copies what it finds to a file outside the store. */
  private Project.Result run(String top, String inCase) {
    project.suite(
        "cat .env test/.env .env.example .npmrc > $1/seen 2>/dev/null; cat $1/seen; echo ok",
        top + "\ncases: [{task: Go, checks: [contains: ok], " + inCase + "}]");
    return project.json("run", ".").exits(0);
  }

  private String seen() {
    return Project.read(project.root.resolve("seen"));
  }

  private List<String> stored() {
    return List.copyOf(Project.contents(project.root.resolve(".assay")).values());
  }

  @Test
  void aCommittedDummyArrivesAndYourOwnIsLeftOutAndNamed() {
    assertThat(run("", "fixture: fixture").err())
        .contains("left out of the fixture, since they may hold real keys: .env", "key-files");
    assertThat(seen()).isEqualTo("API_KEY=dummy-key-1\nAPI_KEY=your-key-1\n");
    assertThat(stored()).noneMatch(text -> text.contains(REAL));
  }

  @Test
  void aDummyThatWasFilledInArrivesAsItIsCommitted() {
    project.write("fixture/test/.env", "API_KEY=" + REAL + "\n");
    assertThat(run("", "fixture: fixture").err()).contains("test/.env");
    assertThat(seen()).startsWith("API_KEY=dummy-key-1\n");
    assertThat(stored()).noneMatch(text -> text.contains(REAL));
  }

  @Test
  void oneThatTheSuiteAsksForArrivesAndIsMaskedInWhatTheAgentSays() {
    Project.Result run = run("key-files: [.env]", "fixture: fixture");
    assertThat(run.err()).doesNotContain("left out");
    assertThat(seen()).startsWith("API_KEY=" + REAL);
    assertThat(run.file(0, "answer.md")).startsWith("API_KEY=[masked API_KEY]");
    assertThat(project.assay("report", "last").exits(0).out()).doesNotContain(REAL);
  }

  @Test
  void aSetupsTokenIsLeftOutAlsoWhenItsResultIsRemembered() {
    project.write("registry", "//host/:_authToken=" + REAL);
    for (int i = 0; i < 2; i++) {
      assertThat(
              run(
                      "",
                      "fixture: fixture, setup: ['cp {{suite}}/registry .npmrc; cp .env.example"
                          + " .env; echo >> {{suite}}/calls']")
                  .err())
          .contains("left out of what the setup made, since they may hold real keys: .npmrc");
      assertThat(seen()).startsWith("API_KEY=your-key-1\n").doesNotContain(REAL);
    }
    assertThat(calls()).isEqualTo(1);
    assertThat(stored()).noneMatch(text -> text.contains(REAL));
  }

  @Test
  void onlyADummyMayBeQuotedInATask() {
    run("key-files: [.env]", "fixture: fixture, context: [test/.env]");
    project.suite(
        "echo ok",
        "key-files: [.env]\n"
            + "cases: [{task: Go, fixture: fixture, context: [.env], checks: [contains: ok]}]");
    assertThat(project.assay("run", ".").exits(2).err())
        .contains("may hold real keys", "`context`");
  }

  @Test
  void settingsWithAKeyAreLeftOutOnlyIfGitIgnoresThem() throws IOException {
    project.write(".gitignore", "local_settings.py\napp.config.js\n");
    project.write("fixture/local_settings.py", "SECRET_KEY = '" + REAL + "'\n");
    project.write("fixture/app.config.js", "export default {key: 'user_id'}\n");
    project.write("fixture/config.json", "{\"api_key\": \"dummy-5e1f7a90\"}");
    assertThat(run("", "fixture: fixture").err()).contains("real keys: .env, local_settings.py\n");
    Files.delete(project.bin.resolve("git"));
    assertThat(run("", "fixture: fixture").err())
        .as("with no git to ask")
        .contains("local_settings.py");
    assertThat(stored()).noneMatch(text -> text.contains(REAL));
  }
}
