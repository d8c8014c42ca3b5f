package dev.assay.authoring;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.files.Disk;
import dev.assay.format.Records;
import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.load.QueryReader;
import dev.assay.plan.JudgeOverrides;
import dev.assay.render.Printable;
import dev.assay.session.ProcessContext;
import dev.assay.suite.AgentAndModel;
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

  CaseDrafter(Assay assay, RunRequest request, boolean asSuite) {
    this.assay = assay;
    this.request = request;
    ProcessContext context = assay.settings().context();
    Path path = context.resolve(request.target());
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
      AgentAndModel author = authoringSession.drafter.author(JudgeOverrides.NONE, problems);
      GuidanceText guidanceText = GuidanceText.of(suite);
      if (!guidanceText.keyFiles().isEmpty()) {
        assay
            .listener()
            .problem(
                Problem.note(
                    "not sent to the model, since they may hold real keys: "
                        + Words.some(guidanceText.keyFiles())));
      }
      if (!authoringSession.maySpend(
          "Have " + author + " draft " + Words.count(count, "case") + ", in one call?", true)) {
        return List.of();
      }
      DraftedCases drafts =
          authoringSession.drafter.ask(
              author,
              DraftedCases.request(guidanceText, count),
              reply -> DraftedCases.read(reply, !isPrompt));
      authoringSession.show("\n" + Printable.text(drafts.preview()) + "\n");
      return saver.offer(
          files(drafts),
          "A model wrote these, so read them. Then: " + runCommand() + " --allow-write");
    }
  }

  /** The guidance, with the settings of the folders above the place for its cases. */
  private Suite settings() {
    Path folder = Files.isDirectory(Disk.parent(file)) ? Disk.parent(file) : subject;
    Suite suite =
        assay
            .settings()
            .context()
            .reader(problems)
            .withoutCases("", folder.resolve(file.getFileName()), guidance, folder);
    problems.stopOnError();
    return suite;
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
    Path holder = Disk.parent(file);
    if (Files.isSymbolicLink(holder)
        && !isPrompt
        && !(Files.exists(holder) && holder.toRealPath().startsWith(subject.toRealPath()))) {
      throw new ProblemException(
          shown(holder) + " is a link that leads out of the skill, so nothing is written there",
          "Replace it with a folder, or move it away for now.");
    }
    return new FileSaver(assay, existing().filter(Files::isRegularFile).stream().toList());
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
