package dev.assay.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.ProcessStatus;
import dev.assay.process.Environment;
import dev.assay.process.Exchange;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.process.Programs;
import dev.assay.store.Blobs;
import dev.assay.store.Store;
import dev.assay.suite.Fixture;
import dev.assay.suite.Vars;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a fixture's setup, once for each digest of the fixture, the commands and their other inputs.
 */
public record FixtureSetup(
    Store store,
    SnapshotWriter snapshots,
    Scratch scratch,
    Processes processes,
    Environment environment,
    Path suiteFolder,
    Consumer<String> notice,
    BooleanSupplier cancelled) {
  private static final Duration TIMEOUT = Duration.ofMinutes(30);

  /** Raised when a setup's result is stored differently, so that it runs again. */
  private static final int VERSION = 3;

  /** The tree that attempts start from. */
  public @Nullable Digest prepare(Fixture fixture) throws IOException {
    Digest original = snapshots.fixture(fixture);
    Fixture.Setup setup = fixture.setup();
    if (setup == null) {
      return original;
    }
    Digest key =
        Fingerprint.of(
            "setup",
            VERSION,
            original,
            setup.commands(),
            snapshots.digestOf(suiteFolder, setup.inputs()),
            snapshots.keyFiles());
    Optional<Store.Prepared> known = store.prepared(key);
    if (known.isPresent()) {
      return snapshots.use(known.get(), setup.position());
    }
    try (Workspace workspace = scratch.newWorkspace()) {
      Blobs real = store.blobs().filling(store.secrets().withheld().values()::contains);
      workspace.writer().lay(real.tree(original), "", real);
      for (List<String> command : setup.commands()) {
        run(command, workspace.root(), setup);
      }
      Store.Prepared prepared =
          snapshots.prepared(
              workspace.root(),
              original,
              setup.inputs().stream().map(suiteFolder::resolve).toList(),
              setup.position());
      store.rememberPrepared(key, prepared);
      return snapshots.use(prepared, setup.position());
    }
  }

  /** A command with the suite's folder in place of {@code {{suite}}}. */
  public static List<String> filled(List<String> template, Path suiteFolder) {
    String folder = suiteFolder.toString();
    var vars =
        new Vars(Map.of("suite", Programs.isShell(template) ? Programs.quoted(folder) : folder));
    return template.stream().map(vars::fill).toList();
  }

  /** Setup is the suite author's own command, so it has their environment and is not confined. */
  private void run(List<String> template, Path folder, Fixture.Setup setup) throws IOException {
    boolean viaShell = Programs.isShell(template);
    var command = new ArrayList<>(filled(template, suiteFolder));
    String shown = Programs.describe(template);
    notice.accept("setup: " + shown);
    Map<String, String> variables = environment.where(name -> !name.endsWith("PWD"));
    Path program =
        Programs.find(command.getFirst(), folder, variables)
            .orElseThrow(
                () ->
                    new ProblemException(
                        setup.position(),
                        "setup failed: there is no program " + Words.quote(command.getFirst()),
                        "No agent was started."));
    command.set(0, program.toString());
    var output = new ByteArrayOutputStream();
    ProcessStatus status =
        processes.run(
            new Launch(command, folder, variables),
            new Exchange("", true, TIMEOUT, output, output, null, cancelled));
    if (!status.equals(ProcessStatus.exited(0))) {
      throw new ProblemException(
          setup.position(),
          "setup failed: `"
              + shown
              + "` "
              + status.describe()
              + ": "
              + Words.tail(
                  environment.secrets().outputMasker(true).mask(output.toString(UTF_8)).strip(),
                  600),
          "No agent was started."
              + (viaShell && setup.commands().size() > 1 && !shown.contains(" ")
                  ? " Each item under `setup` is a whole command, so write [npm ci] and not [npm,"
                      + " ci]."
                  : ""));
    }
  }
}
