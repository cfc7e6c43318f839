package dev.duroc.translate.pig;

import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Operator;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Allocates the aliases of a script's relations and nested blocks, so that none clash. */
final class ScriptAliases {
  private final Style style;
  private final PigNameAllocator aliases = new PigNameAllocator();
  private final Set<String> nested = new HashSet<>();

  /** The current query without case or underscores, in which to find the names that it gives. */
  private String queryLetters = "";

  /** The name of the current section's result, which no step towards it should take. */
  private String reserved = "";

  ScriptAliases(Style style) {
    this.style = style;
  }

  void beginSection(Span query) {
    queryLetters = lettersOf(query.text());
  }

  void reserve(String alias) {
    reserved = Nouns.words(alias);
  }

  void endSection() {
    reserved = "";
  }

  boolean isFree(String alias) {
    return aliases.isFree(alias) && !Nouns.words(alias).equals(reserved);
  }

  /** Allocates a name, with a number if it is taken. */
  String allocate(String preferredName) {
    return aliases.alias(preferredName);
  }

  /** Allocates a name or, if it is taken or clumsy, another that suits the statement. */
  String allocate(String preferredName, String subject, Operator operator) {
    String name = AliasVariants.free(preferredName, subject, operator, this::isFree);
    boolean composed = !queryLetters.contains(lettersOf(name));
    return allocate(
        style == Style.TEXTBOOK && composed
            ? PlainAliases.choose(name, subject, operator, this::isFree)
            : name);
  }

  /** Allocates an alias that shadows no relation and is unique within its nested block. */
  String allocateNested(String preferredName, PigNameAllocator block) {
    String name = block.alias(preferredName);
    return nested.contains(name) || (aliases.isFree(name) && nested.add(aliases.alias(name)))
        ? name
        : allocateNested("its_" + preferredName, block);
  }

  void release(String alias) {
    aliases.release(alias);
  }

  private static String lettersOf(String text) {
    return text.replace("_", "").toLowerCase(Locale.ROOT);
  }
}
