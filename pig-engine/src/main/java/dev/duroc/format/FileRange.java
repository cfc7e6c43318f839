package dev.duroc.format;

import dev.duroc.storage.InputFile;
import java.io.Serializable;

/** The records of a file that start at an offset in {@code [start, end)}. */
public record FileRange(InputFile file, long start, long end) implements Serializable {}
