package dev.assay.runner.scripted;

import static dev.assay.runner.Traits.Ability.CONVERSES;
import static dev.assay.runner.Traits.Ability.SHOWS_REFUSALS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOOLS;
import static dev.assay.runner.Traits.Ability.SYSTEM_PROMPT;
import static dev.assay.runner.Traits.Ability.WORKSPACE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Fault;
import dev.assay.attempt.ProcessStatus;
import dev.assay.attempt.Step;
import dev.assay.process.Waiting;
import dev.assay.runner.AssayEventsParser;
import dev.assay.runner.Conversation;
import dev.assay.runner.EventWriter;
import dev.assay.runner.Job;
import dev.assay.runner.Runner;
import dev.assay.runner.Traits;
import dev.assay.runner.Turn;
import dev.assay.suite.Access;
import dev.assay.suite.Script;
import dev.assay.value.Json;
import dev.assay.value.Problems;
import dev.assay.value.Regex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Acts out a script on what is really in its input and its workspace, as an agent would. */
public final class ScriptedRunner implements Runner {
  private static final Traits TRAITS =
      Traits.of(
          AssayEventsParser.NAME, WORKSPACE, CONVERSES, SYSTEM_PROMPT, SHOWS_TOOLS, SHOWS_REFUSALS);

  private final Script script;

  public ScriptedRunner(Script script) {
    this.script = script;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  /** Its script was checked when the suite was read, and it needs nothing else. */
  @Override
  public void prepare(Problems problems) {}

  @Override
  public Conversation open(Job job) {
    return new ScriptedConversation(job);
  }

  private final class ScriptedConversation implements Conversation {
    private final Job job;
    private final SplittableRandom random;
    private final StringBuilder guidance = new StringBuilder();

    ScriptedConversation(Job job) {
      this.job = job;
      random = new SplittableRandom(job.seed());
    }

    @Override
    public ProcessStatus send(Turn turn) throws IOException {
      long deadline = System.nanoTime() + turn.timeout().toNanos();
      var events = new EventWriter(turn.out());
      String task = turn.message().substring(turn.first() ? job.guidance().preambleChars() : 0);
      if (turn.first()) {
        readGuidance(task, random.split(), events);
      }
      var said = new ArrayList<String>();
      for (Script.Step step : script.rules()) {
        // Drawn for every rule, so that one rule's luck does not depend on the others.
        boolean lucky = random.nextDouble() < step.chance();
        Script.Action action =
            !matches(step.task(), task)
                ? null
                : (lucky && matches(step.guidance(), guidance.toString()))
                    ? step.then()
                    : step.otherwise();
        if (action == null) {
          continue;
        }
        long until = System.nanoTime() + (action.delay() == null ? 0 : action.delay().toNanos());
        if (!Waiting.until(Math.min(until, deadline), turn.cancelled()) || until > deadline) {
          events.message(String.join("\n", said));
          return ProcessStatus.of(
              turn.cancelled().getAsBoolean()
                  ? ProcessStatus.End.CANCELLED
                  : ProcessStatus.End.TIMED_OUT);
        }
        if (action.fail() != null) {
          return events.fail(Fault.CRASH, null, action.fail());
        }
        for (Map.Entry<String, String> file : action.write().entrySet()) {
          write(file.getKey(), file.getValue(), events);
        }
        if (action.say() != null) {
          said.add(action.say());
        }
      }
      events.message(String.join("\n", said));
      return events.end("completed");
    }

    private void readGuidance(String task, RandomGenerator luck, EventWriter events)
        throws IOException {
      String given = job.task().text().substring(0, job.guidance().preambleChars());
      guidance
          .append(job.guidance().systemPrompt())
          .append(given)
          .append(read(TRAITS.instructionFiles().getFirst()));
      Script.Discovery finds = script.findsSkill();
      var loaded = new TreeSet<String>();
      job.guidance()
          .skillDescriptions()
          .forEach(
              (name, description) -> {
                if (luck.nextDouble() < finds.chance()
                    && matches(finds.task(), task)
                    && matches(finds.description(), description)) {
                  loaded.add(name);
                }
              });
      Pattern.compile(Pattern.quote(TRAITS.skillFolder()) + "/([^/\\s]+)/SKILL\\.md")
          .matcher(given)
          .results()
          .forEach(forced -> loaded.add(forced.group(1)));
      for (String name : loaded) {
        events.tool(
            new Step.ToolCall(
                "skill",
                Step.Action.SKILL,
                name,
                Json.object().put("name", name),
                "",
                Step.Status.OK));
        guidance.append('\n').append(read(TRAITS.skillFolder() + "/" + name + "/SKILL.md"));
      }
    }

    private String read(String path) throws IOException {
      Path file = job.workspace().resolve(path);
      return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    }

    private void write(String path, String content, EventWriter events) throws IOException {
      boolean allowed = job.task().access().includes(Access.WRITE);
      if (allowed) {
        Path file = job.workspace().resolve(path);
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.write(file, content.getBytes(UTF_8));
      }
      events.tool(
          new Step.ToolCall(
              "write",
              Step.Action.WRITE,
              path,
              Json.object().put("path", path),
              "",
              allowed ? Step.Status.OK : Step.Status.REFUSED));
    }
  }

  private static boolean matches(@Nullable String pattern, String text) {
    return pattern == null || Regex.compile(pattern, true).find(text).isPresent();
  }
}
