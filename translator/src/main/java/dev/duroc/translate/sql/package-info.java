/**
 * Translates Pig Latin into SQL, from the bound plan. Start at {@link SqlTranslator}.
 *
 * <p>{@link RelationTranslator} maps each alias to a {@link SqlRelation}: a common table
 * expression, and a {@link TranslatedValue} for each field. SQL has no bags, so a bag is translated
 * only when it is aggregated ({@link BagAggregateTranslator}) or flattened ({@link
 * FlattenTranslator}). It then becomes rows of another table, joined to the owning row on the group
 * keys.
 */
@NullMarked
package dev.duroc.translate.sql;

import org.jspecify.annotations.NullMarked;
