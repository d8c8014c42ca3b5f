package dev.assay.planning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.plan.Experiment;
import dev.assay.plan.PluginSnapshot;
import dev.assay.plan.Treatment;
import dev.assay.runner.Runner;
import dev.assay.runner.Traits;
import dev.assay.store.Blobs;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Delivery;
import dev.assay.suite.Fixture;
import dev.assay.suite.Guidance;
import dev.assay.suite.Plugin;
import dev.assay.suite.Prompt;
import dev.assay.suite.Skill;
import dev.assay.suite.Vars;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import dev.assay.value.Position;
import dev.assay.value.Utf8;
import dev.assay.value.Words;
import dev.assay.workspace.SnapshotWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Snapshots guidance, and words what goes before the task. */
final class TreatmentBuilder {
  /**
   * The placebo's text. It asks for nothing, and is about nothing that a task is likely to be
   * about.
   */
  private static final String NEUTRAL =
      """
      This passage is background reading, and asks for nothing. Rivers carry silt from high ground and
      lay it down where they slow. Over many years the banks move, a bend grows wider, and at last the
      water cuts across its neck and leaves a curved lake behind. Reeds take root in the shallows, then
      willows, and in time only a damp hollow in a meadow shows where the river once ran.

      """;

  private final Blobs blobs;
  private final SnapshotWriter snapshots;
  private final PluginTreatments plugins;
  private final Map<List<Object>, Treatment> made = new HashMap<>();

  private final @Nullable Prompt system;

  /** Takes the system prompt that every condition has, if there is one. */
  TreatmentBuilder(Blobs blobs, SnapshotWriter snapshots, @Nullable Prompt system) {
    this.system = system;
    this.blobs = blobs;
    this.snapshots = snapshots;
    plugins = new PluginTreatments(blobs, snapshots);
  }

  Treatment of(Experiment.Arm arm, Case evalCase, List<Skill> others, Runner runner)
      throws IOException {
    Guidance given = arm.guidance(evalCase);
    var guidance =
        new Guidance(given.prompt(), workingOn(evalCase.fixture(), given.skills()), given.plugin());
    PluginSnapshot plugin =
        given.plugin() == null ? null : plugins.of(given.plugin(), evalCase, runner);
    List<Skill> companions = workingOn(evalCase.fixture(), others);
    Vars vars = guidance.prompt() == null && system == null ? new Vars(Map.of()) : evalCase.vars();
    List<Object> key =
        List.of(arm.condition().name(), guidance, companions, vars, Optional.ofNullable(plugin));
    Treatment treatment = made.get(key);
    if (treatment == null) {
      // An agent that loads the plugin has its skills from there.
      Plugin loaded = runner.loadsPlugins() ? given.plugin() : null;
      treatment =
          make(
              loaded == null ? guidance : new Guidance(given.prompt(), List.of()),
              arm.condition(),
              companions,
              vars,
              runner);
      if (plugin != null) {
        treatment = plugins.addedTo(treatment, plugin, loaded, evalCase);
      }
      if (arm.condition().role() == Condition.Role.PLACEBO) {
        treatment = placebo(treatment);
      }
      made.put(key, treatment);
    }
    return treatment;
  }

  /** Where a condition puts a prompt: in a file, in the system prompt or in the message. */
  static Delivery placeOf(@Nullable Prompt prompt, Condition condition, Traits traits) {
    if (prompt == null || condition.role() == Condition.Role.PLACEBO) {
      return Delivery.MESSAGE;
    }
    if (condition.delivery().placesPrompt()) {
      return condition.delivery();
    }
    if (prompt.usual() == Delivery.FILE && !traits.can(Traits.Ability.WORKSPACE)) {
      return traits.can(Traits.Ability.SYSTEM_PROMPT) ? Delivery.SYSTEM : Delivery.MESSAGE;
    }
    return prompt.usual();
  }

  private Treatment make(
      Guidance guidance, Condition condition, List<Skill> companions, Vars vars, Runner runner)
      throws IOException {
    Delivery asked = condition.delivery();
    List<Treatment.SkillSnapshot> skills = snapshots(guidance.skills());
    // An agent may not choose a skill that is the user's to invoke, so that one is always forced.
    List<Skill> forced =
        guidance.skills().stream()
            .filter(
                skill ->
                    asked == Delivery.FORCED
                        || (asked != Delivery.INLINED
                            && skill.userOnly()
                            && guidance.plugin() == null))
            .toList();
    Optional<String> command =
        forced.stream()
            .limit(1)
            .filter(skill -> skill.userOnly() && skill.equals(guidance.skills().getFirst()))
            .findFirst()
            .flatMap(skill -> runner.skillCommand(skill.name()));
    Prompt prompt = guidance.prompt();
    String text = prompt == null ? "" : whole(prompt, vars);
    Delivery place = placeOf(prompt, condition, runner.traits());
    var preamble = new StringBuilder(command.orElse(""));
    if (prompt != null && place == Delivery.MESSAGE) {
      preamble.append(Words.endingLine(text)).append('\n');
    }
    for (Skill skill : forced.subList(command.isPresent() ? 1 : 0, forced.size())) {
      preamble.append(
          "Use the \"%s\" skill for this task. Its instructions are in %s/%s/SKILL.md.\n\n"
              .formatted(skill.name(), runner.traits().skillFolder(), skill.name()));
    }
    if (asked == Delivery.INLINED) {
      for (Treatment.SkillSnapshot skill : skills) {
        preamble.append(inlined(skill));
      }
    }
    Delivery delivery =
        !forced.isEmpty()
            ? Delivery.FORCED
            : asked == Delivery.FORCED || asked == Delivery.INLINED
                ? asked
                : place == Delivery.MESSAGE ? Delivery.AVAILABLE : place;
    String systemText =
        Stream.of(system == null ? "" : whole(system, vars), place == Delivery.SYSTEM ? text : "")
            .filter(part -> !part.isEmpty())
            .collect(joining("\n\n"));
    return new Treatment(
        prompt == null
            ? null
            : new Treatment.PromptSnapshot(
                put(text), prompt.version(), place == Delivery.FILE && delivery != Delivery.FILE),
        skills,
        snapshots(companions),
        delivery,
        preamble.isEmpty() ? null : put(preamble.toString()),
        command.isPresent(),
        systemText.isEmpty() ? null : put(systemText));
  }

  private static List<Skill> workingOn(Fixture fixture, List<Skill> skills) throws IOException {
    if (fixture.folder() == null || skills.stream().allMatch(skill -> skill.project() == null)) {
      return skills;
    }
    String folder = Path.of(fixture.folder().path()).toRealPath().toString();
    return skills.stream().map(skill -> skill.workingOn(folder)).toList();
  }

  /**
   * A prompt with the text of its imports, whose @ is dropped so that no agent loads them twice.
   */
  private String whole(Prompt prompt, Vars vars) throws IOException {
    String text = vars.fill(prompt.text());
    for (Prompt.Import file : prompt.imports()) {
      if (!snapshots.leavesOut(Path.of(file.file()), Position.of(prompt.file()))) {
        text = Words.endingLine(text) + "\n" + quoted(file.written(), file.text());
      }
    }
    for (Prompt.Import file : prompt.imports()) {
      text = text.replace("@" + file.written(), file.written());
    }
    return text;
  }

  private Treatment placebo(Treatment real) throws IOException {
    int length = real.preamble() == null ? 0 : blobs.text(real.preamble()).length();
    return new Treatment(
        null,
        List.of(),
        real.companions(),
        Delivery.INLINED,
        length < 2
            ? null
            : put(NEUTRAL.repeat(length / NEUTRAL.length() + 1).substring(0, length - 2) + "\n\n"),
        false,
        real.system());
  }

  private List<Treatment.SkillSnapshot> snapshots(List<Skill> skills) throws IOException {
    var taken = new ArrayList<Treatment.SkillSnapshot>();
    for (Skill skill : skills) {
      taken.add(
          new Treatment.SkillSnapshot(
              skill.name(),
              snapshots.skill(skill),
              skill.version(),
              skill.userOnly() ? null : skill.setting("description"),
              snapshots.shared(skill),
              skill.renamedTo()));
    }
    return taken;
  }

  /** SKILL.md, then the text under references/ and any other Markdown file that it reaches. */
  private String inlined(Treatment.SkillSnapshot skill) throws IOException {
    Map<String, FileTree.Regular> files = blobs.tree(skill.digest()).files();
    String main = blobs.text(requireNonNull(files.get("SKILL.md")).digest());
    var text =
        new StringBuilder("<skill name=\"" + skill.name() + "\">\n")
            .append(quoted("SKILL.md", main));
    for (Map.Entry<String, FileTree.Regular> file : files.entrySet()) {
      String path = file.getKey();
      if (path.matches("references?/.*")
          || (path.endsWith(".md") && !path.equals("SKILL.md") && main.contains(path))) {
        Utf8.decode(blobs.read(file.getValue().digest()))
            .ifPresent(content -> text.append(quoted(path, content)));
      }
    }
    for (Map.Entry<String, FileTree.Regular> file : blobs.tree(skill.shared()).files().entrySet()) {
      if (file.getKey().endsWith(".md")
          && !file.getKey().startsWith("skills/" + skill.name() + "/")) {
        text.append(quoted("../../" + file.getKey(), blobs.text(file.getValue().digest())));
      }
    }
    return text.append("</skill>\n\n").toString();
  }

  /** A file as it is shown inside an input. */
  static String quoted(String path, String content) {
    return "<file path=\"" + path + "\">\n" + Words.endingLine(content) + "</file>\n";
  }

  private Digest put(String text) throws IOException {
    return blobs.put(text.getBytes(UTF_8));
  }
}
