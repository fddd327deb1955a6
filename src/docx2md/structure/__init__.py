"""What a story's flat paragraphs are to a reader: sections, lists, quotations and code.

    blocks -> lines -> labels -> roles -> nesting -> nodes -> outline

Every view takes these from here, so no two can disagree. The model is never changed: what is
decided of a paragraph is recorded on its line, with the rule that decided it, and then on its node.
"""
