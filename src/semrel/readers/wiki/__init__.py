"""Wikipedia's dump formats. Each yields the same pages of wikitext, which one parser reads."""
