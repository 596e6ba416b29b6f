"""Decision trees and their ensembles, all grown by one builder.

A good order to read in: impurity, criteria, rules, search, builder, then the models.
"""
