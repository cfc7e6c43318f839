# -*- coding: utf-8 -*-
import re, math
from java.util import TreeSet


@outputSchema("third:float")
def third(n):
    return n / 3.0


@outputSchema("n:long")
def small(n):
    return n


def untyped(n):
    return {"n": n, "words": re.split("-", "a-b")[1]}


@outputSchemaFunction("same")
def double(x):
    return x * 2


@schemaFunction("same")
def same(input):
    return input


@outputSchema("least:int")
def least(*values):
    return TreeSet(list(values)).first()


@outputSchema("inverse:double")
def inverse(n):
    return 1 / float(n)
