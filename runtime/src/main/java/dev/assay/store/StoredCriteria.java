package dev.assay.store;

import static java.util.Objects.requireNonNull;

import dev.assay.files.Disk;
import dev.assay.secret.Secrets;
import dev.assay.suite.Criteria;
import dev.assay.suite.Probe;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Gives criteria the form in which they are stored: with marks in place of known credentials. */
public record StoredCriteria(Store store) {
  public Map<String, Criteria> of(Map<String, Criteria> byCase) throws IOException {
    Secrets secrets = store.secrets().inputMasker();
    if (secrets.isEmpty()) {
      return byCase;
    }
    var stored = new TreeMap<String, Criteria>();
    var probes = new HashMap<Probe, Probe>();
    for (Map.Entry<String, Criteria> ofCase : byCase.entrySet()) {
      Criteria real = ofCase.getValue();
      for (Probe probe : real.probes()) {
        if (!probes.containsKey(probe)) {
          probes.put(probe, withStoredFiles(probe, secrets));
        }
      }
      var vars = new TreeMap<>(real.vars());
      vars.replaceAll((_, value) -> secrets.mask(value));
      stored.put(
          ofCase.getKey(),
          new Criteria(
              real.checks().stream().map(secrets::mask).toList(),
              real.probes().stream().map(probe -> requireNonNull(probes.get(probe))).toList(),
              real.rubric().stream().map(secrets::mask).toList(),
              real.reference() == null ? null : secrets.mask(real.reference()),
              real.ignore(),
              real.needsPositive(),
              vars));
    }
    return stored;
  }

  /** A probe names its files by digest, and masking changes the digest of a file. */
  private Probe withStoredFiles(Probe probe, Secrets secrets) throws IOException {
    Probe.Run run = secrets.mask(probe.launch());
    var entries = new TreeMap<>(probe.launch().files().entries());
    for (Map.Entry<String, FileTree.Regular> file : probe.launch().files().files().entrySet()) {
      Path source = Blobs.sourceOf(probe, file.getKey());
      FileTree.Regular real = file.getValue();
      if (Files.exists(source) && Disk.digest(source).equals(real.digest())) {
        entries.put(
            file.getKey(),
            new FileTree.Regular(
                store.blobs().digestOf(source), real.size(), real.executable(), real.mode()));
      }
    }
    return new Probe(
        probe.id(),
        new Probe.Run(
            run.command(),
            new FileTree(entries),
            run.timeout(),
            run.network(),
            run.env(),
            run.keep(),
            run.scored()),
        probe.needs(),
        probe.results(),
        probe.weight(),
        probe.required(),
        probe.source(),
        probe.threshold(),
        probe.readsEvidence());
  }
}
