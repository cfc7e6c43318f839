/**
 * Looks at a table's files to learn how they are written. {@link Opening} finds the dialect of a
 * delimited file, and {@link TitleDetection}, {@link HeaderDetection} and {@link FooterDetection}
 * where its rows start and end. {@link DelimitedSurvey} and {@link JsonSurvey} read on from there,
 * and {@link Evidence} gathers what the fields of one column say about its type. {@link
 * ReadOptions} is what the user has settled.
 *
 * <p>May depend on {@code records}, {@code sqltext}, {@code algebra}, {@code value} and {@code
 * diagnostic}.
 */
@NullMarked
package dev.duroc.catalog.survey;

import org.jspecify.annotations.NullMarked;
