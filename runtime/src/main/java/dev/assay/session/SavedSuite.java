package dev.assay.session;

import dev.assay.check.Regrading;
import dev.assay.compare.HistoryLine;
import dev.assay.files.Disk;
import dev.assay.files.FileLocks;
import dev.assay.load.SettingsFiles;
import dev.assay.load.SuiteReader;
import dev.assay.plan.Plan;
import dev.assay.plan.Prefer;
import dev.assay.runs.RunRecords;
import dev.assay.secret.Secrets;
import dev.assay.secret.SuiteSecrets;
import dev.assay.store.History;
import dev.assay.store.Store;
import dev.assay.store.StoredCriteria;
import dev.assay.suite.Criteria;
import dev.assay.suite.Suite;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the suite that a run was made from. */
public final class SavedSuite {
  private SavedSuite() {}

  /**
   * The suite's file. One that has moved with the store, as in a copy of the checkout, comes first.
   */
  public static Path file(Plan plan, Store store) {
    Path beside = store.root().resolve(plan.origin().fileFromStore()).normalize();
    return Files.exists(beside) ? beside : Path.of(plan.origin().file());
  }

  /** Today's criteria for the run's cases, as they would be stored. */
  public static Map<String, Criteria> criteria(
      RunRecords records, Store store, ProcessContext context, Problems problems)
      throws IOException {
    return criteria(records, today(records.plan(), store, context, problems), problems);
  }

  public static Map<String, Criteria> criteria(
      RunRecords records, Optional<Suite> today, Problems problems) throws IOException {
    return today.isEmpty()
        ? records.grading().criteria()
        : new StoredCriteria(records.store())
            .of(Regrading.criteria(records.plan(), records.grading(), today.get(), problems));
  }

  /** The run's question for pairs of attempts, as it would be stored: the option's, or today's. */
  public static @Nullable Prefer prefer(
      RunRecords records, Optional<Suite> today, @Nullable String option) {
    Secrets secrets = records.secrets().inputMasker();
    Prefer old = records.grading().prefer();
    String inSuite =
        today.isPresent()
            ? Optional.ofNullable(today.get().settings().prefer()).map(secrets::mask).orElse(null)
            : old == null ? null : old.inSuite();
    if (option != null) {
      return Prefer.of(secrets.mask(option), inSuite);
    }
    return records.plan().conditions().size() < 2 ? null : Prefer.updated(old, inSuite);
  }

  /** The suite as it is today; empty, with a warning, if it is gone. */
  public static Optional<Suite> today(
      Plan plan, Store store, ProcessContext context, Problems problems) {
    if (plan.kind().triggers() || plan.origin().file().equals(plan.origin().importedFrom())) {
      return Optional.empty();
    }
    Path file = file(plan, store);
    if (!Files.exists(file)) {
      problems.warn(null, file + " is gone, so the run's saved criteria are used", null);
      return Optional.empty();
    }
    Suite suite = reader(plan, context, problems).read(file);
    problems.stopOnError();
    new SuiteSecrets(store.secrets()).learn(suite);
    return Optional.of(suite);
  }

  /** A reader that knows whose settings the run took, if its cases were kept somewhere else. */
  static SuiteReader reader(Plan plan, ProcessContext context, Problems problems) {
    SuiteReader reader = context.reader(problems);
    plan.origin().secrets().stream()
        .map(Path::of)
        .filter(path -> SettingsFiles.isNamedSo(path) && Files.exists(path))
        .reduce((_, nearer) -> nearer)
        .ifPresent(file -> reader.orSettingsOf(Disk.parent(file)));
    return reader;
  }

  public static List<HistoryLine> history(
      Path suiteFile, String suite, ProcessContext context, Problems problems) throws IOException {
    History history = History.of(suiteFile, suite);
    return !Files.exists(history.file())
        ? List.of()
        : history.read(
            FileLocks.reading(
                    history.file(), () -> context.documents(problems).text(history.file()))
                .orElse("")
                .lines()
                .toList(),
            problems);
  }
}
