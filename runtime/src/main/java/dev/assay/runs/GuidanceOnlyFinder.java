package dev.assay.runs;

import static java.util.Objects.requireNonNull;

import dev.assay.check.GivenTexts;
import dev.assay.check.GuidanceOnly;
import dev.assay.check.GuidanceTerms;
import dev.assay.compare.GuidanceOnlyGain;
import dev.assay.compare.Sides;
import dev.assay.plan.Grading;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PluginSnapshot;
import dev.assay.plan.Treatment;
import dev.assay.store.Blobs;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds a run's guidance-only criteria from the inputs in its store, so that it works on any run
 * and grade.
 */
public final class GuidanceOnlyFinder implements GuidanceOnlyGain.Finder {
  private final Blobs blobs;
  private final Grading grading;
  private final Map<Treatment, GuidanceTerms> terms = new HashMap<>();
  private final Map<Treatment, GivenTexts> baselines = new HashMap<>();
  private final Map<Digest, GivenTexts> fixtures = new HashMap<>();

  public GuidanceOnlyFinder(RunRecords records) {
    blobs = records.blobs();
    grading = records.grading();
  }

  @Override
  public List<GuidanceOnly> find(Sides sides, String caseId) {
    PlannedCase planned = requireNonNull(sides.plan().cases().get(caseId));
    Treatment candidate = planned.treatment(sides.candidate().name());
    Treatment baseline = planned.treatment(sides.baseline().name());
    if (!candidate.guided() || candidate.hasGuidanceOf(baseline)) {
      return List.of();
    }
    try {
      return GuidanceOnly.in(
          caseId,
          grading.of(caseId),
          terms.computeIfAbsent(
              candidate, _ -> StoredEvidence.uncheckedIo(() -> termsOf(candidate))),
          () ->
              List.of(
                  GivenTexts.of(planned.task()),
                  baselines.computeIfAbsent(
                      baseline, _ -> StoredEvidence.uncheckedIo(() -> textsOf(baseline))),
                  fixtures.computeIfAbsent(
                      planned.fixture(),
                      tree ->
                          StoredEvidence.uncheckedIo(() -> textsOf(blobs.tree(tree).files())))));
    } catch (UncheckedIOException e) {
      // An input is damaged, and the verdict stands without this remark.
      return List.of();
    }
  }

  private GuidanceTerms termsOf(Treatment treatment) throws IOException {
    Map<String, FileTree.Regular> files = filesOf(treatment, treatment.skills());
    var texts = new ArrayList<String>();
    if (treatment.prompt() != null) {
      texts.add(blobs.text(treatment.prompt().digest()));
    }
    for (Map.Entry<String, FileTree.Regular> file : files.entrySet()) {
      if (GuidanceTerms.reads(file.getKey(), file.getValue().size())) {
        texts.add(blobs.text(file.getValue().digest()));
      }
    }
    return new GuidanceTerms(files.keySet(), texts);
  }

  /** All that the baseline has: its own guidance, the other skills and the system prompt. */
  private GivenTexts textsOf(Treatment baseline) throws IOException {
    GivenTexts given =
        textsOf(
            filesOf(
                baseline,
                Stream.concat(baseline.skills().stream(), baseline.companions().stream())
                    .toList()));
    if (baseline.prompt() != null) {
      given.add(blobs.text(baseline.prompt().digest()));
    }
    return baseline.system() == null ? given : given.add(blobs.text(baseline.system()));
  }

  private GivenTexts textsOf(Map<String, FileTree.Regular> files) throws IOException {
    var given = new GivenTexts();
    for (Map.Entry<String, FileTree.Regular> file : files.entrySet()) {
      if (given.addFile(file.getKey(), file.getValue().size())) {
        given.addContent(blobs.read(file.getValue().digest()));
      }
    }
    return given;
  }

  private Map<String, FileTree.Regular> filesOf(
      Treatment treatment, List<Treatment.SkillSnapshot> skills) throws IOException {
    var files = new TreeMap<String, FileTree.Regular>();
    PluginSnapshot plugin = treatment.loadedPlugin();
    if (plugin != null) {
      files.putAll(blobs.tree(plugin.digest()).files());
      files.keySet().removeIf(path -> !plugin.isPart(path));
    }
    for (Treatment.SkillSnapshot skill : skills) {
      blobs
          .tree(skill.digest())
          .files()
          .forEach((path, file) -> files.put(skill.name() + "/" + path, file));
      files.putAll(blobs.tree(skill.shared()).files());
    }
    return files;
  }
}
