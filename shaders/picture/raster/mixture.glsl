// Makes the passes after it read the optics of each place, for a scene with several liquids or with dye.

#define IS_MIXTURE
