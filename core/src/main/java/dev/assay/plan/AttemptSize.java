package dev.assay.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.plan.Range.End;
import dev.assay.suite.Access;
import dev.assay.suite.Simulation;
import dev.assay.suite.Task;
import dev.assay.suite.User;
import java.util.stream.Stream;

/**
 * Works out the size of an average attempt, and of the calls that go with it, from the sizes of its
 * inputs. Nothing shows beforehand how long a model will work, so the constants here are
 * assumptions, and docs/cost.md lists them.
 */
public record AttemptSize(Task task, GuidanceBytes guidance, Files fixture) {
  /** The most bytes of a fixture, and of a skill's other files, that an attempt reads. */
  private static final long FIXTURE_READ = 120_000;

  private static final long SKILL_FILES_READ = 40_000;

  /** The most tool calls that it takes to find and read those of a fixture. */
  private static final int MOST_READS = 12;

  /**
   * At the low end, a provider caches a task for so many attempts. It is not the plan's own number,
   * so that an attempt has one price in runs of any size.
   */
  private static final int REPEATS = 3;

  // What a judge is shown: the bytes of each tool's result and of the input files, and how many
  // files a fixture may have for all of them to be shown.
  private static final int RESULT_SHOWN = 4_000;
  private static final int INPUTS_SHOWN = 60_000;
  private static final int FILES_ALL_SHOWN = 30;

  /**
   * The sizes of the guidance.
   *
   * @param given what is in every request: prompts, and the names and descriptions of skills
   * @param skills the SKILL.md of each skill that the agent may load
   * @param skillFiles their other files
   * @param forced whether it is told to load them
   */
  public record GuidanceBytes(long given, long skills, long skillFiles, boolean forced) {}

  /** So many files, of so many bytes in all. */
  public record Files(int count, long bytes) {}

  /** Tool calls, with the tokens that the model writes for them and those of their results. */
  private record Steps(double count, double written, double results) {
    static final Steps NONE = new Steps(0, 0, 0);

    static Steps of(double count, double written, double results) {
      return count == 0 ? NONE : new Steps(count, written, results);
    }

    Steps plus(Steps other) {
      return new Steps(count + other.count, written + other.written, results + other.results);
    }
  }

  public static long bytes(Stream<String> texts) {
    return texts.mapToLong(text -> text.getBytes(UTF_8).length).sum();
  }

  /** The agent's own call. */
  public CallSize attempt(End end) {
    Steps steps = steps(end);
    double messages = messages(end);
    double asked = end.tokens(task.text().getBytes(UTF_8).length);
    double own = asked / end.of(REPEATS, 1);
    double answers = answer(steps, end) * messages;
    return new CallSize(
        1,
        end.tokens(guidance.given + toolDefinitions()) + asked - own,
        own,
        steps.written + steps.results + laterMessages(end) + answers * (1 - 1 / messages),
        messages + steps.count,
        steps.written + answers + end.of(0, CallSize.REASONING));
  }

  /**
   * What a judge is asked.
   *
   * @param bytes of Assay's own wording, the rubric or the question, and any reference
   * @param verdicts how many the reply has
   * @param attempts how many the judge is shown
   */
  public record Question(long bytes, int verdicts, int attempts) {}

  /** A judge's call. Those on both sides of a comparison share what belongs to the case. */
  public CallSize judgment(Question question, End end) {
    Steps steps = steps(end);
    double work =
        steps.written
            + Math.min(steps.results, steps.count * end.tokens(RESULT_SHOWN))
            + answer(steps, end) * messages(end)
            + laterMessages(end);
    long inputs = fixture.count <= FILES_ALL_SHOWN ? fixture.bytes : fixtureRead(end);
    double ofCase =
        end.tokens(question.bytes + bytes(Stream.of(task.text())) + Math.min(inputs, INPUTS_SHOWN));
    double own = ofCase / end.of(2 * REPEATS, 1);
    return CallSize.question(
        ofCase - own,
        own + question.attempts * work,
        question.verdicts * end.of(40, 150) + end.of(0, CallSize.REASONING));
  }

  /** The simulated user's calls, the last of which only ends the conversation. */
  public CallSize user(User user, long instructions, End end) {
    double said = answer(steps(end), end) * messages(end) + laterMessages(end);
    double calls = end.of(1, task.userCalls());
    return CallSize.question(
            end.tokens(instructions + bytes(user.texts()) + bytes(Stream.of(task.text()))),
            // On average a call comes halfway through the conversation.
            said * (calls + 1) / (2 * calls),
            end.of(25, 500))
        .times(calls);
  }

  /** The user's messages, with the task. At most, the agent asks all that it may. */
  private double messages(End end) {
    return 1 + task.dialogue().turns().size() + end.of(0, replies());
  }

  private int replies() {
    return task.user() != null ? task.userMessages() : task.dialogue().onQuestion() != null ? 1 : 0;
  }

  private double laterMessages(End end) {
    return end.tokens(bytes(task.dialogue().turns().stream())) + end.of(0, 60 * replies());
  }

  /** The tokens of the answer to one message. A long answer is seldom given to each of many. */
  private double answer(Steps steps, End end) {
    return end.of(steps.count == 0 ? 20 : 80, 300 + 1_000 / messages(end));
  }

  private Steps steps(End end) {
    Steps all = loadingSkills(end);
    if (fixture.count > 0) {
      double reads = end.of(1, Math.min(fixture.count + 1, MOST_READS));
      all = all.plus(Steps.of(reads, 0, end.tokens(fixtureRead(end))));
    }
    if (task.access().includes(Access.WRITE)) {
      all = all.plus(Steps.of(end.of(1, 4), end.of(100, 2_500), 0));
    }
    if (task.access() == Access.SHELL) {
      all = all.plus(Steps.of(end.of(0, 8), 0, 6_000));
    }
    if (task.simulation() != null) {
      all = all.plus(Steps.of(end.of(1, 6), 0, end.of(0, 2_000)));
    }
    // These are such as searching the web, or starting subagents.
    if (!task.limits().allowTools().isEmpty()) {
      all = all.plus(Steps.of(end.of(0, 6), 0, 20_000));
    }
    Integer most = task.limits().maxTurns();
    double count = most == null ? all.count : Math.min(all.count, (most - 1) * messages(end));
    // Each call also has a few words and arguments, and a short result.
    return Steps.of(
        count, all.written + count * end.of(60, 250), all.results + count * end.of(20, 150));
  }

  private Steps loadingSkills(End end) {
    // A trigger query ends as soon as a skill is loaded.
    if (guidance.skills == 0 || !task.limits().until().isEmpty()) {
      return Steps.NONE;
    }
    long others = end == End.LOW ? 0 : Math.min(guidance.skillFiles, SKILL_FILES_READ);
    return Steps.of(
        end.of(guidance.forced ? 1 : 0, others == 0 ? 1 : 3),
        0,
        end.tokens(guidance.skills + others));
  }

  private long fixtureRead(End end) {
    return Math.min(fixture.bytes, end == End.LOW ? 2_000 : FIXTURE_READ);
  }

  private long toolDefinitions() {
    Simulation simulation = task.simulation();
    return simulation == null
        ? 0
        : bytes(
            simulation.tools().stream()
                .flatMap(tool -> Stream.of(tool.name(), tool.description(), tool.schema())));
  }
}
