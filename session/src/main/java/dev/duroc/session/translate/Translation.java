package dev.duroc.session.translate;

/**
 * A translated source.
 *
 * @param guarded whether it is Pig Latin with code for rows that most data does not have
 */
public record Translation(String text, boolean guarded) {}
