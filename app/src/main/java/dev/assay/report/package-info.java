/** Results as text and JSON. Every format is a function of the same result. */
@NullMarked
package dev.assay.report;

import org.jspecify.annotations.NullMarked;
