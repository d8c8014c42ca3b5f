package dev.assay.authoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.files.Disk;
import dev.assay.files.UserFiles;
import dev.assay.format.Records;
import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.load.QueryReader;
import dev.assay.load.SettingsFiles;
import dev.assay.plan.JudgeOverrides;
import dev.assay.render.Printable;
import dev.assay.session.ProcessContext;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Guidance;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes a skill or a prompt with no tests to its first cases. Whatever cases it has are put aside
 * if new ones are saved.
 */
public final class CaseDrafter {
  private final Assay assay;
  private final RunRequest request;
  private final Problems problems = new Problems();
  private final Guidance guidance;
  private final boolean isPrompt;

  /** The prompt file, or the skill's folder. */
  private final Path subject;

  /** Where the cases go. */
  private final Path file;

  CaseDrafter(Assay assay, RunRequest request, Path target, boolean asSuite) {
    this.assay = assay;
    this.request = request;
    ProcessContext context = assay.settings().context();
    Path path = context.resolve(target);
    String name = String.valueOf(path.getFileName());
    var reader = new GuidanceReader(context.documents(problems));
    isPrompt = Files.isRegularFile(path) && !name.equalsIgnoreCase("SKILL.md");
    guidance =
        isPrompt
            ? new Guidance(reader.prompt(path).orElse(null), List.of())
            : new Guidance(null, reader.skill(path, null).stream().toList());
    problems.stopOnError();
    subject = isPrompt ? path : Path.of(guidance.skills().getFirst().folder());
    file =
        isPrompt
            ? path.resolveSibling(name.replaceFirst("\\.[^.]*$", "") + ".assay.yaml")
            : subject.resolve(asSuite ? "evals/assay.yaml" : "evals/evals.json");
  }

  /** The cases that are there already. */
  public Optional<Path> existing() {
    return isPrompt
        ? Optional.of(file).filter(Files::exists)
        : Discovery.suitesUnder(subject).stream().findFirst();
  }

  /** Offers a commented template, and calls no model. Gives the files that were saved. */
  public List<Path> template() throws IOException {
    return saver()
        .offer(
            Map.of(file, DraftedCases.template(head())),
            "Write its first task, then: " + runCommand());
  }

  /** Has a model draft so many cases, and offers them. Gives the files that were saved. */
  public List<Path> draft(int count) throws IOException {
    FileSaver saver = saver();
    Suite suite = settings();
    try (var authoringSession = new AuthoringSession(assay, suite, request)) {
      AgentAndModel author = author(authoringSession);
      String asked = asked(suite, count, "");
      if (!authoringSession.maySpend(
          "Have " + author + " draft " + Words.count(count, "case") + ", in one call?", true)) {
        return List.of();
      }
      DraftedCases drafts =
          authoringSession.drafter.ask(author, asked, reply -> DraftedCases.read(reply, !isPrompt));
      authoringSession.show("\n" + Printable.text(drafts.preview()) + "\n");
      return saver.offer(
          files(drafts),
          "A model wrote these, so read them. Then: " + runCommand() + " --allow-write");
    }
  }

  AgentAndModel author(AuthoringSession session) throws IOException {
    String model = request.models().isEmpty() ? null : request.models().getFirst();
    return session.drafter.author(new JudgeOverrides(null, model, false), problems);
  }

  /** The request to the model. The label starts any note on what it leaves out. */
  String asked(Suite suite, int count, String label) throws IOException {
    GuidanceText text = GuidanceText.of(suite);
    if (!text.keyFiles().isEmpty()) {
      assay
          .listener()
          .problem(
              Problem.note(
                  label
                      + "not sent to the model, since they may hold real keys: "
                      + Words.some(text.keyFiles())));
    }
    return DraftedCases.request(text, count);
  }

  /** The guidance, with the folders' settings, in which the agent is the one that drafts. */
  Suite settings() {
    Suite suite = settingsIn(Files.isDirectory(Disk.parent(file)) ? Disk.parent(file) : subject);
    // Seen from the nearest file's folder, an agent is the same for every skill and every command.
    suite =
        suite.sources().stream()
            .map(Path::of)
            .filter(SettingsFiles::isNamedSo)
            .reduce((_, nearer) -> nearer)
            .map(nearest -> settingsIn(Disk.parent(nearest)))
            .orElse(suite);
    problems.stopOnError();
    Suite.Settings own = suite.settings();
    Agent tested = own.agent().agent();
    if (tested == null || tested.isCliOrApi()) {
      return suite;
    }
    return suite.with(
        new Suite.Settings(
            own.judge().agent() == null ? AgentChoice.OPEN : own.judge().tied(),
            own.judge(),
            own.userAgent(),
            own.repeats(),
            own.parallel(),
            own.scoring(),
            own.gate(),
            own.reuseFor(),
            own.keyFiles(),
            own.prefer(),
            own.inherited()));
  }

  private Suite settingsIn(Path folder) {
    return assay
        .settings()
        .context()
        .reader(problems)
        .withoutCases("", folder.resolve(file.getFileName()), guidance, folder);
  }

  /** Throws unless a skill's first cases can be saved without replacing anything. */
  void requireRoom() throws IOException {
    requireInside();
    Path holder = Disk.parent(file);
    Path written = Files.exists(holder) ? holder : subject;
    if (Files.exists(file, NOFOLLOW_LINKS) || existing().isPresent()) {
      throw new ProblemException(
          shown(existing().orElse(file)) + " is in the way, and nothing is overwritten", null);
    }
    if (!Files.isDirectory(written) || !Files.isWritable(written)) {
      throw new ProblemException(shown(written) + " is no folder that you can write to", null);
    }
  }

  /** Saves a skill's first cases without a question, and gives the files. */
  List<Path> add(DraftedCases drafts) throws IOException {
    requireRoom();
    Map<Path, String> files = files(drafts);
    List<Path> paths = List.copyOf(files.keySet());
    try (var change = new UserFiles()) {
      // The cases come last, since a skill that has them counts as done, also after a kill.
      for (Path path : paths.reversed()) {
        change.write(path, out -> out.write(requireNonNull(files.get(path)).getBytes(UTF_8)));
      }
      change.commit();
    }
    return paths;
  }

  private Map<Path, String> files(DraftedCases drafts) throws IOException {
    var files = new LinkedHashMap<Path, String>();
    boolean json = file.endsWith("evals.json");
    files.put(
        file,
        json
            ? Records.pretty(drafts.evalsJson(guidance.skills().getFirst().name())) + "\n"
            : drafts.suite(head()));
    if (json && QueryReader.filesOf(subject).isEmpty()) {
      files.put(file.resolveSibling("triggers.json"), Records.pretty(drafts.triggersJson()) + "\n");
    }
    return files;
  }

  private FileSaver saver() throws IOException {
    requireInside();
    return new FileSaver(assay, existing().filter(Files::isRegularFile).stream().toList());
  }

  private void requireInside() throws IOException {
    Path holder = Disk.parent(file);
    if (Files.isSymbolicLink(holder)
        && !isPrompt
        && !(Files.exists(holder) && holder.toRealPath().startsWith(subject.toRealPath()))) {
      throw new ProblemException(
          shown(holder) + " is a link that leads out of the skill, so nothing is written there",
          "Replace it with a folder, or move it away for now.");
    }
  }

  /** The first line of a suite for a prompt. */
  private String head() {
    return isPrompt
        ? "prompt: " + TextNode.valueOf(String.valueOf(subject.getFileName())) + "\n"
        : "";
  }

  private String runCommand() {
    return "assay run " + shown(isPrompt ? file : subject);
  }

  private String shown(Path path) {
    return Printable.argument(assay.settings().name(path));
  }
}
