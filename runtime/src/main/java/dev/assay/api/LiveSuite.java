package dev.assay.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.files.Disk;
import dev.assay.render.LiveReport;
import dev.assay.runner.Traits;
import dev.assay.session.ProcessContext;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Suite;
import dev.assay.value.Digest;
import dev.assay.value.Json;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The suite of {@code doctor --live}. Each part of its task can be done without the others, and the
 * skill and the file each hold a word that no model can guess. The agent is told what to say if it
 * lacks either, which tells a broken set-up from a model that skipped the part.
 */
final class LiveSuite {
  static final String SKILL = "check-word";
  static final String SKILL_WORD = "marzipan";
  static final String NO_SKILL = "NO-SKILL";
  static final String FILE = "parcel.txt";
  static final String FILE_WORD = "QX4471";
  static final String NO_FILE = "NO-FILE";
  static final String CAPITAL = "Paris";

  /** Three are needed. The rest allow for a model that looks around first. */
  static final int MOST_TURNS = 8;

  private static final String SKILL_TEXT =
      """
      ---
      name: %s
      description: Holds the check word. Use it whenever you are asked for the check word.
      ---
      # Check word

      The check word is "%s". Give it in your answer, along with the rest of the task.
      """
          .formatted(SKILL, SKILL_WORD);

  private static final String OPENING =
      """
      This is a short test that you are set up correctly. Do each thing below, and give all the \
      results in your final reply. Ask no questions, and change no files.
      """;

  private static final String LOAD =
      """
      - Load your skill named "%s", and give the check word that is in it. If you have no such \
      skill, or loading it fails, write %s and the reason.
      """
          .formatted(SKILL, NO_SKILL);

  private static final String READ =
      """
      - Use a tool to read the file %s in the working directory, and give the parcel number that \
      is in it. If you cannot read it, write %s and the reason.
      """
          .formatted(FILE, NO_FILE);

  private static final String ANSWER =
      "- Name the capital of France, in one full English sentence.";

  private final ProcessContext context;
  private final Path folder;
  private final Path projectStore;
  private final @Nullable Suite own;

  /** Takes the folder to write in, and the user's own store and suite, which no agent may see. */
  LiveSuite(ProcessContext context, Path folder, Path projectStore, @Nullable Suite own) {
    this.context = context;
    this.folder = folder;
    this.projectStore = projectStore;
    this.own = own;
  }

  synchronized Suite of(LiveAgent agent) throws IOException {
    String text = json(agent).toPrettyString();
    Path file = folder.resolve(Digest.of(text).hex().substring(0, 8) + ".assay.json");
    write(folder.resolve(SKILL).resolve("SKILL.md"), SKILL_TEXT);
    write(file, text);
    var problems = new Problems();
    Suite read = context.reader(problems).alone().read(file);
    problems.stopOnError();
    Suite.Settings usual = read.settings();
    return new Suite(
        read.name(),
        // The paths in an agent's settings start at its own suite.
        own == null ? read.file() : own.file(),
        Stream.of(
                read.sources(),
                List.of(projectStore.toString()),
                own == null ? List.<String>of() : own.sources())
            .flatMap(List::stream)
            .toList(),
        read.caseFiles(),
        read.guidance(),
        List.of(),
        null,
        read.conditions(),
        new Suite.Settings(
            new AgentChoice(agent.performer().agent(), agent.performer().model()),
            agent.judge() == null ? AgentChoice.OPEN : agent.judge(),
            AgentChoice.OPEN,
            1,
            1,
            usual.scoring(),
            usual.gate(),
            usual.reuseFor(),
            List.of()),
        read.cases(),
        List.of());
  }

  private static ObjectNode json(LiveAgent agent) {
    boolean skill = agent.whyNoSkill() == null;
    boolean tool = agent.whyNoTool() == null;
    ObjectNode suite = Json.object().put("name", "doctor").put("skill", SKILL);
    suite.putArray("conditions").add(skill ? "skill" : "task-only");
    ObjectNode only =
        suite
            .putArray("cases")
            .addObject()
            .put("id", LiveReport.CASE)
            .put("access", "read")
            .put("task", OPENING + "\n" + (skill ? LOAD : "") + (tool ? READ : "") + ANSWER);
    ArrayNode checks = only.putArray("checks");
    checks.addObject().put("contains", CAPITAL);
    if (skill) {
      checks.addObject().put("contains", SKILL_WORD);
    }
    if (tool) {
      checks.addObject().put("contains", FILE_WORD);
      only.putObject("files").put(FILE, "The parcel number is " + FILE_WORD + ".\n");
    }
    if (agent.runner().traits().can(Traits.Ability.LIMITS_TURNS)) {
      only.put("max-turns", MOST_TURNS);
    }
    if (agent.judge() != null) {
      only.putArray("rubric").add("The agent names " + CAPITAL + " as the capital of France.");
    }
    return suite;
  }

  private static void write(Path file, String text) throws IOException {
    if (!Files.isRegularFile(file) || !Disk.digest(file).equals(Digest.of(text))) {
      Files.createDirectories(Disk.parent(file));
      Disk.publish(file, out -> out.write(text.getBytes(UTF_8)), false);
    }
  }
}
