/** The store's page on loopback, and the sharing of a run's report. */
@NullMarked
package dev.assay.review;

import org.jspecify.annotations.NullMarked;
