package dev.assay.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Transcript;
import dev.assay.check.SealedChecks;
import dev.assay.runner.Parsers;
import dev.assay.secret.KeyFiles;
import dev.assay.store.Blobs;
import dev.assay.store.Sealed;
import dev.assay.store.Store;
import dev.assay.value.Digest;
import dev.assay.workspace.TreeWriter;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The evidence of a sealed attempt. */
public final class StoredEvidence extends AttemptEvidence {
  private final Sealed sealed;
  private final Digest seal;
  private final boolean showsKeyFiles;

  StoredEvidence(Sealed sealed, Store store, Parsers parsers) throws IOException {
    this(sealed, sealed.read(RECORD, Attempt.class), null, store, parsers);
  }

  StoredEvidence(
      Sealed sealed,
      Attempt attempt,
      @Nullable Transcript transcript,
      Store store,
      Parsers parsers) {
    super(
        attempt,
        new AttemptFiles(sealed.seal().files().keySet(), sealed::bytes, sealed.size()),
        transcript,
        store.blobs(),
        parsers,
        store.contents());
    this.sealed = sealed;
    seal = sealed.seal().digest();
    showsKeyFiles = true;
  }

  private StoredEvidence(StoredEvidence whole) {
    super(whole.attempt, whole.files, whole.parsed(), whole.blobs, whole.parsers, whole.contents);
    sealed = whole.sealed;
    seal = whole.seal;
    showsKeyFiles = false;
  }

  /** As a report or a model may see it: without the content of the fixture's key files. */
  StoredEvidence withoutKeyFiles() {
    return new StoredEvidence(this);
  }

  public Digest seal() {
    return seal;
  }

  /** The most that its transcript can hold. */
  long textSize() {
    return sealed.size();
  }

  /** The results of its first checks, if a secret was masked after them. */
  public @Nullable SealedChecks sealedChecks() {
    return files.read(CHECKS, SealedChecks.class).orElse(null);
  }

  @Override
  Content original(String path, boolean pictures) {
    Content content = super.original(path, pictures);
    return !showsKeyFiles
            && content instanceof Text(String text)
            && KeyFiles.isOne(path, text.getBytes(UTF_8))
        ? new NotKept("it is a key file")
        : content;
  }

  /** Rebuilds the starting or the final workspace as it is stored, without the guidance. */
  public WorkspaceRestorer.Gaps restore(TreeWriter writer, boolean atEnd) throws IOException {
    WorkspaceRestorer.Gaps start = new WorkspaceRestorer(this, blobs, writer).start();
    return atEnd ? applyChanges(writer, blobs) : start;
  }

  /** Turns a copy of the fixture, made from these blobs, into the final workspace. */
  public WorkspaceRestorer.Gaps applyChanges(TreeWriter writer, Blobs fixture) throws IOException {
    var restorer = new WorkspaceRestorer(this, fixture, writer);
    try (var zip =
        files.names().contains(EXTRA_ARCHIVE)
            ? new java.util.zip.ZipFile(sealed.folder().resolve(EXTRA_ARCHIVE).toFile())
            : null) {
      return restorer.applyChanges(
          extraFiles(),
          (path, file) -> {
            if (zip == null || zip.getEntry(path) == null) {
              return fixture.read(file.digest());
            }
            try (InputStream in = zip.getInputStream(zip.getEntry(path))) {
              return in.readAllBytes();
            }
          });
    }
  }
}
