/** Reads documents and pictures with libraries. It runs only in the reader's own JVM. */
@NullMarked
package dev.assay.document.extract;

import org.jspecify.annotations.NullMarked;
