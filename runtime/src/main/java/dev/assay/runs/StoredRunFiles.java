package dev.assay.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.check.Grade;
import dev.assay.compare.RunFiles;
import dev.assay.compare.ScoredAttempt;
import dev.assay.judgment.Explanation;
import dev.assay.plan.PluginSnapshot;
import dev.assay.plan.Treatment;
import dev.assay.secret.KeyFiles;
import dev.assay.store.Blobs;
import dev.assay.value.FileTree;
import dev.assay.value.Utf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Reads a run's folder for a report. What cannot be read is left out, and {@link RunRecords} names
 * it.
 */
public record StoredRunFiles(RunRecords records) implements RunFiles {
  private static final Pattern IMAGE = Pattern.compile("(?is).*\\.(png|jpe?g|gif|webp|svg)");

  @Override
  public Optional<Evidence> evidence(ScoredAttempt attempt) {
    try {
      return Optional.of(records.evidence(attempt.slot(), attempt.recorded()).withoutKeyFiles());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  @Override
  public Map<String, byte[]> images(ScoredAttempt attempt, long largest) {
    var images = new LinkedHashMap<String, byte[]>();
    var files = new LinkedHashMap<String, Path>();
    attempt.attempt().changes().stream()
        .filter(Change::kept)
        .forEach(change -> files.put(change.path(), fileOf(attempt, change)));
    try {
      files.putAll(records.sideRecords().keptFiles(attempt.slot(), attempt.recorded()));
      for (Map.Entry<String, Path> file : files.entrySet()) {
        if (IMAGE.matcher(file.getKey()).matches() && Files.size(file.getValue()) <= largest) {
          images.put(file.getKey(), Files.readAllBytes(file.getValue()));
        }
      }
    } catch (IOException e) {
      // The attempt's verdicts stand without its pictures.
    }
    return images;
  }

  @Override
  public List<Grade> earlierGrades(ScoredAttempt attempt) {
    return records.gradings().stream()
        .filter(grading -> grading.number() < records.grading().number())
        .flatMap(grading -> records.grade(attempt.slot(), attempt.attempt().id(), grading).stream())
        .toList();
  }

  @Override
  public Map<String, String> guidance(Treatment treatment) {
    var texts = new TreeMap<String, String>();
    Blobs blobs = records.blobs();
    try {
      if (treatment.prompt() != null) {
        texts.put("prompt", blobs.text(treatment.prompt().digest()));
      }
      var files = new TreeMap<String, FileTree.Regular>();
      PluginSnapshot plugin = treatment.loadedPlugin();
      if (plugin != null) {
        files.putAll(blobs.tree(plugin.digest()).files());
        files.keySet().removeIf(path -> !plugin.isPart(path));
      } else {
        for (Treatment.SkillSnapshot skill : treatment.skills()) {
          blobs
              .tree(skill.digest())
              .files()
              .forEach((path, file) -> files.put(skill.name() + "/" + path, file));
        }
      }
      for (Map.Entry<String, FileTree.Regular> file : files.entrySet()) {
        texts.put(
            file.getKey(),
            (file.getValue().size() > 1 << 20
                    ? Optional.<String>empty()
                    : Utf8.decode(blobs.read(file.getValue().digest()))
                        .filter(text -> !KeyFiles.isPrivate(file.getKey(), text.getBytes(UTF_8))))
                .orElse("(not shown: " + file.getValue().digest().brief() + ")"));
      }
    } catch (IOException e) {
      texts.put("(damaged)", String.valueOf(e.getMessage()));
    }
    return texts;
  }

  @Override
  public List<Explanation> explanations() {
    try {
      return records.explanations().stream()
          .filter(explanation -> explanation.text() != null)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Where the new content of a change is kept. */
  public static Path fileOf(ScoredAttempt attempt, Change change) {
    return Path.of(attempt.recorded().path(), StoredEvidence.FILES, change.path());
  }
}
