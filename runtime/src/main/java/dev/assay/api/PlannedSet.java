package dev.assay.api;

import dev.assay.dispatch.Cluster;
import dev.assay.plan.Forecast;
import dev.assay.plan.RunSet;
import dev.assay.plan.SetForecast;
import dev.assay.render.SetPreview;
import dev.assay.report.SetReport;
import dev.assay.store.Store;
import dev.assay.suite.Access;
import dev.assay.value.RunId;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Several runs that are ready to start, and are not in the store yet. It can be executed once. */
public final class PlannedSet {
  private final Assay assay;
  private final RunRequest options;
  private final RunSet set;
  private final List<Part> parts;
  private final Consent consent;
  private final AtomicBoolean claimed = new AtomicBoolean();

  /** One run. Its store knows its suite's secrets, and no other's. */
  record Part(Forecast forecast, RunPlanner.Checked checked, Store store) {}

  PlannedSet(Assay assay, RunRequest options, RunSet set, List<Part> parts, Consent consent) {
    this.assay = assay;
    this.options = options;
    this.set = set;
    this.parts = List.copyOf(parts);
    this.consent = consent;
  }

  /** The members, and what each run will generate, judge, reuse and cost. */
  public SetForecast forecast() {
    return new SetForecast(set, parts.stream().map(Part::forecast).toList());
  }

  static Access accessToAllow(List<Part> parts) {
    return most(parts.stream().map(part -> part.checked.access()));
  }

  static Access accessOfCases(List<Part> parts) {
    return most(parts.stream().map(part -> part.checked.experiment().access()));
  }

  static Access most(Stream<Access> levels) {
    return levels.max(Comparator.naturalOrder()).orElse(Access.NONE);
  }

  SetPreview preview(boolean save) throws IOException {
    boolean saved = save && !set.unchanged();
    if (saved) {
      save();
    }
    return new SetPreview(forecast(), saved);
  }

  SetReport execute() throws IOException {
    if (claimed.getAndSet(true)) {
      throw new IllegalStateException("this plan has been executed; make another");
    }
    if (set.unchanged()) {
      return SetReport.of(set, List.of(), List.of(), null);
    }
    assay.listener().planned(forecast());
    Workers workers = options.workers();
    if (workers != null) {
      try (Cluster cluster = workers.connect(assay.context())) {
        return new SetSubmission(save(), workers, cluster)
            .follow(Limits.UNCHANGED, WorkOptions.AS_PLANNED);
      }
    }
    if (parts.stream().anyMatch(part -> part.checked.experiment().measuresTooLittle())) {
      RunPlanner.askIfNoVerdict(assay.approvals());
    }
    consent.askOrThrow(
        accessToAllow(parts),
        accessOfCases(parts),
        parts.stream().anyMatch(part -> part.checked.unconfined()));
    StoredSet stored = save();
    try (var _ = stored.folder().lock()) {
      var standing = new SetStanding();
      parts.forEach(part -> standing.add(part.forecast));
      new SetWork(stored, standing, set.budget(), WorkOptions.AS_PLANNED).run();
      return stored.saveReport();
    }
  }

  private StoredSet save() throws IOException {
    Store store = assay.context().store();
    store.create();
    var stores = new HashMap<RunId, Store>();
    for (Part part : parts) {
      part.store.save(part.forecast.plan());
      stores.put(part.forecast.plan().run(), part.store);
    }
    store.save(set);
    return new StoredSet(assay, set, stores);
  }
}
