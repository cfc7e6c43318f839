@outputSchema("size:chararray")
def size(kilos):
    return None if kilos is None else "large" if kilos > 100 else "small"
