"""Earlier names, for callers that have not yet moved to Item's methods."""

from claudette.review.models import Item

new_item, item_of, stored = Item.new, Item.of, Item.stored
