package dev.assay.authoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.files.Disk;
import dev.assay.files.UserFiles;
import dev.assay.format.Records;
import dev.assay.load.QueryReader;
import dev.assay.render.Printable;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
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
  private final InitTarget target;

  /** Where the cases go. */
  private final Path file;

  CaseDrafter(Assay assay, RunRequest request, Path path, boolean asSuite) {
    this.assay = assay;
    this.request = request;
    target = new InitTarget(assay, request, path);
    file =
        asSuite || target.isPrompt()
            ? target.suiteFile()
            : target.path().resolve("evals/evals.json");
  }

  /** The cases that are there already. */
  public Optional<Path> existing() {
    return target.existing();
  }

  /** Offers a commented template, and calls no model. Gives the files that were saved. */
  public List<Path> template() throws IOException {
    return saver()
        .offer(
            Map.of(file, DraftedCases.template(target.head())),
            "Write its first task, then: " + target.runCommand());
  }

  /** Has a model draft so many cases, and offers them. Gives the files that were saved. */
  public List<Path> draft(int count) throws IOException {
    FileSaver saver = saver();
    Suite suite = target.settings();
    try (var authoringSession = new AuthoringSession(assay, suite, request)) {
      AgentAndModel author = target.author(authoringSession);
      String asked = asked(suite, count, "");
      Drafter.Reading<DraftedCases> reading = reply -> DraftedCases.read(reply, !target.isPrompt());
      boolean paid =
          authoringSession.drafter.announce(author, asked, reading, DraftSize.ofCases(count));
      if (paid
          && !authoringSession.maySpend(
              "Have " + author + " draft " + Words.count(count, "case") + ", in one call?", true)) {
        return List.of();
      }
      DraftedCases drafts = authoringSession.drafter.ask(author, asked, reading);
      authoringSession.show("\n" + Printable.text(drafts.preview()) + "\n");
      if (paid) {
        authoringSession.drafter.tellSpent();
      }
      return saver.offer(
          files(drafts),
          "A model wrote these, so read them. Then: " + target.runCommand() + " --allow-write");
    }
  }

  InitTarget target() {
    return target;
  }

  /** The request to the model. The label starts any note on what it leaves out. */
  String asked(Suite suite, int count, String label) throws IOException {
    return DraftedCases.request(target.textForModel(suite, label), count);
  }

  /** Throws unless a skill's first cases can be saved without replacing anything. */
  void requireRoom() throws IOException {
    target.requireInside();
    Path holder = Disk.parent(file);
    Path written = Files.exists(holder) ? holder : target.path();
    if (Files.exists(file, NOFOLLOW_LINKS) || existing().isPresent()) {
      throw new ProblemException(
          target.shown(existing().orElse(file)) + " is in the way, and nothing is overwritten",
          null);
    }
    if (!Files.isDirectory(written) || !Files.isWritable(written)) {
      throw new ProblemException(
          target.shown(written) + " is no folder that you can write to", null);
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
            ? Records.pretty(drafts.evalsJson(target.name())) + "\n"
            : drafts.suite(target.head()));
    if (json && QueryReader.filesOf(target.path()).isEmpty()) {
      files.put(file.resolveSibling("triggers.json"), Records.pretty(drafts.triggersJson()) + "\n");
    }
    return files;
  }

  private FileSaver saver() throws IOException {
    target.requireInside();
    return new FileSaver(assay, existing().filter(Files::isRegularFile).stream().toList());
  }
}
