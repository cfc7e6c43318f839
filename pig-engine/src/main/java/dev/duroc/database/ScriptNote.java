package dev.duroc.database;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.hash.Hashing;
import dev.duroc.diagnostic.Source;
import dev.duroc.storage.Entry;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What is kept beside a table about the scripts that declared it. Losing it loses no row.
 *
 * @param maker the marks of the script that created the table, if that wrote all of its rows
 * @param state the mark of the table's files as that script left them
 * @param added the mark of each row of VALUES, and of each query's rows, that such scripts added
 */
record ScriptNote(List<String> maker, String state, List<String> added) {
  static final ScriptNote BLANK = new ScriptNote(List.of(), "", List.of());

  private static final Pattern FILE_NAME = Pattern.compile("[^/\\\\]+\\.\\w+$");

  static ScriptNote parse(String text) {
    ListMultimap<String, String> values = ArrayListMultimap.create();
    text.lines()
        .map(line -> line.split(" ", 2))
        .filter(words -> words.length == 2)
        .forEach(words -> values.put(words[0], words[1]));
    return new ScriptNote(
        values.get("maker"), String.join("", values.get("state")), values.get("added"));
  }

  String text() {
    StringBuilder text = new StringBuilder();
    maker.forEach(mark -> text.append("maker ").append(mark).append('\n'));
    text.append("state ").append(state).append('\n');
    added.forEach(mark -> text.append("added ").append(mark).append('\n'));
    return text.toString();
  }

  /** A script is known by its text and, if it is a file, by its name, which outlasts edits. */
  static List<String> marksOf(Source script) {
    return Stream.concat(
            Stream.of(script.text()),
            FILE_NAME.matcher(script.name()).results().map(name -> name.group()))
        .map(text -> Long.toHexString(hash(text)))
        .toList();
  }

  static String stateOf(List<Entry> files) {
    return Long.toHexString(
        hash(files.stream().map(file -> file.path().name() + file.size()).collect(joining("/"))));
  }

  static long hash(String text) {
    return Hashing.murmur3_128().hashUnencodedChars(text).asLong();
  }

  /** Whether this script made all that the table holds, so that running it again loses nothing. */
  boolean isAllMadeBy(List<String> script, List<Entry> files) {
    return !Collections.disjoint(maker, script) && state.equals(stateOf(files));
  }
}
