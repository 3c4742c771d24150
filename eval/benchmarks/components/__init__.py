"""Each layer of the analysis, scored from raw text against gold annotation."""
