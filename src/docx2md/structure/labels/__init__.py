"""The numbers and bullets of paragraphs, whether Word counts them or an author typed them."""
