/** File operations that survive a crash, and locks that also hold between threads. */
@NullMarked
package dev.assay.files;

import org.jspecify.annotations.NullMarked;
