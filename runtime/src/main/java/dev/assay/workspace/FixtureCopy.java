package dev.assay.workspace;

import dev.assay.store.Blobs;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.function.Consumer;

/** A fixture as it was put in one workspace. Close it before the workspace. */
public final class FixtureCopy implements AutoCloseable {
  final Workspace workspace;
  final FileTree tree;
  final CopyParts parts;
  private final Blobs blobs;
  private final Consumer<FixtureCopy> onClose;

  /** Whether the parts have been checked since the agent ended. */
  boolean checkedAtEnd;

  FixtureCopy(
      Workspace workspace,
      FileTree tree,
      Blobs blobs,
      CopyParts parts,
      Consumer<FixtureCopy> onClose) {
    this.workspace = workspace;
    this.tree = tree;
    this.blobs = blobs;
    this.parts = parts;
    this.onClose = onClose;
  }

  /** The digest of a stored file with this workspace's path and the credentials filled in. */
  Digest digestAsWritten(String path, FileTree.Regular file) throws IOException {
    MessageDigest hasher = Digest.hasher();
    workspace
        .writer()
        .contents(tree, blobs)
        .copy(path, file, new DigestOutputStream(OutputStream.nullOutputStream(), hasher));
    return Digest.of(hasher);
  }

  @Override
  public void close() {
    onClose.accept(this);
  }
}
