/** Records and blobs on disk: atomic publication, seals and locks. See docs/store.md. */
@NullMarked
package dev.assay.store;

import org.jspecify.annotations.NullMarked;
