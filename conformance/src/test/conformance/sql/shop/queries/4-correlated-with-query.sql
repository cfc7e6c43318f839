SELECT name, (WITH own AS (SELECT stars FROM review r WHERE r.product_id = p.product_id)
              SELECT COUNT(*) FROM own a, own b WHERE a.stars < b.stars)
FROM product p;
