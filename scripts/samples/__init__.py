"""The sample models: one small digit classifier, trained here and written in each format."""
